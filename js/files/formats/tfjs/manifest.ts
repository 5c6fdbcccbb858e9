// The list of weights in a model.json: groups of tensors, each of which lies across its shards.
import { isRecord } from "../../../base/collections.js";
import { quote, within } from "../../../base/errors.js";
import type { DType } from "../../../base/types.js";
import { checkStoredShape, malformed, readJson } from "../../listing/manifest.js";
import type { Data } from "../../../io/data.js";

export const DTYPES: readonly DType[] = ["float32", "int32", "bool", "complex64", "string"];

export interface Weight {
  name: string;
  dtype: DType;
  shape: number[];
  /** The dtype of its bytes, which differs if it is quantized. */
  storedAs: DType;
  /** Turns a stored integer into a value. */
  affine?: { scale: number; min: number };
}

export interface Group {
  paths: string[];
  weights: Weight[];
}

const listOf = (value: unknown, what: string): unknown[] =>
  Array.isArray(value) ? value : malformed(`${what} as an array`, value);

const expectText = (value: unknown, what: string): string =>
  typeof value === "string" ? value : malformed(`${what} as a string`, value);

function checkQuantization(
  dtype: DType,
  quantization: unknown,
): Pick<Weight, "storedAs" | "affine"> {
  if (quantization === undefined || quantization === null) return { storedAs: dtype };
  const { dtype: storedAs, scale, min } = isRecord(quantization) ? quantization : {};
  if (storedAs === "float16" && dtype === "float32") return { storedAs };
  if ((storedAs !== "uint8" && storedAs !== "uint16") || (dtype !== "float32" && dtype !== "int32"))
    malformed(`a quantization of ${dtype} that TensorFlow.js has`, storedAs);
  if (typeof scale !== "number") malformed("a quantization's scale", scale);
  if (typeof min !== "number") malformed("a quantization's min", min);
  return { storedAs, affine: { scale, min } };
}

/** The places of the weights that follow depend on this one, so any fault is the whole file's. */
function checkWeight(weight: unknown): Weight {
  const fields = isRecord(weight) ? weight : malformed("a weight", weight);
  const name = expectText(fields.name, "a weight's name");
  try {
    const dtype =
      DTYPES.find((known) => known === fields.dtype) ??
      malformed(`one of the dtypes ${DTYPES.join(", ")}`, fields.dtype);
    return {
      name,
      dtype,
      shape: checkStoredShape(fields.shape),
      ...checkQuantization(dtype, fields.quantization),
    };
  } catch (error) {
    throw within(quote(name), error);
  }
}

export interface Manifest {
  groups: Group[];
  /** All the other fields of a model.json, such as `modelTopology`. */
  others: Record<string, unknown>;
}

/** Reads a model.json, or the bare list of groups that `tf.io.loadWeights` takes. */
export async function readManifest(data: Data): Promise<Manifest> {
  const json = await readJson(data, "the TensorFlow.js model");
  const { weightsManifest, ...others } = isRecord(json) ? json : { weightsManifest: json };
  const groups = listOf(weightsManifest, '"weightsManifest"').map((group) => {
    const { paths, weights } = isRecord(group) ? group : malformed("a group of weights", group);
    return {
      paths: listOf(paths, '"paths"').map((path) => expectText(path, "a shard's path")),
      weights: listOf(weights, '"weights"').map(checkWeight),
    };
  });
  return { groups, others };
}
