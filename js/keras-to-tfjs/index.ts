import { isRecord } from "../base/collections.js";
import { open } from "../files/open.js";
import type { TensorFile } from "../files/types.js";
import { joinBytes } from "../io/data.js";
import { SOURCE_OPTIONS, type SourceOptions } from "../io/session.js";
import type { FileSource } from "../io/sources.js";
import { TensorProtoError, unexpected } from "../base/errors.js";
import { forwardTo, type Warn, warnerOf } from "../base/warnings.js";
import type { OptionNames } from "../base/options.js";

/** The options of `toTfjsModel`. */
export interface TfjsModelOptions extends SourceOptions {
  /** How the weights are stored. float16 halves their size; TensorFlow.js still computes in float32. */
  dtype?: "float32" | "float16";
}

/** One weight, as the manifest of a TensorFlow.js model describes it. */
export interface TfjsWeightSpec {
  name: string;
  shape: number[];
  dtype: "float32";
  quantization?: { dtype: "float16" };
}

/** Which weight of the Keras model a weight of TensorFlow.js is. */
export interface KerasWeight {
  /** The name under which the Keras file stores the weight, such as `layers/dense/vars/0`. */
  key: string;
  /** The place of the weight among the layers of the Keras file, in a form that only `update` reads. */
  place: string;
  /** The weight's path in the Keras model, such as `model/hidden/kernel`, if the file shows it. */
  path?: string;
  /** The weight's shape in Keras. TensorFlow.js may have further axes of size 1. */
  shape: number[];
}

/** What `tf.io.fromMemory` takes. */
export interface ModelArtifacts {
  format: "layers-model";
  generatedBy: string;
  convertedBy: string;
  modelTopology: Record<string, unknown>;
  /** TensorFlow.js saves this with the model, so that `update` finds each weight's place in Keras. */
  userDefinedMetadata: { kerasWeights: Record<string, KerasWeight> };
  weightSpecs: TfjsWeightSpec[];
  weightData: ArrayBuffer;
}

/** The bytes of some weights, one after the other. */
export interface WeightRun {
  specs: TfjsWeightSpec[];
  bytes: Uint8Array;
}

/** A model whose weights are read only when their turn comes. */
export interface Converted extends Omit<ModelArtifacts, "weightSpecs" | "weightData"> {
  weights: AsyncIterable<WeightRun>;
}

/** Whether the file has a Keras model's config, and not only its weights. */
export const isKerasModel = ({ format, config }: TensorFile): boolean =>
  (format === "keras" || format === "hdf5") && isRecord(config);

/** The file must stay open until the weights have been read. */
export async function convertKeras(
  file: TensorFile,
  options: Pick<TfjsModelOptions, "dtype">,
  warn: Warn,
): Promise<Converted> {
  if (isKerasModel(file)) return (await import("./convert.js")).convert(file, options, warn);
  const isKeras = file.format === "hdf5" || file.format === "keras";
  const found = isKeras ? "weights without a config" : file.format;
  const message = `expected a Keras model as model.save() writes it, in a .keras or .h5 file, found ${found}`;
  throw new TensorProtoError("WRONG_FORMAT", message);
}

async function inMemory({ weights, ...rest }: Converted): Promise<ModelArtifacts> {
  const runs: WeightRun[] = [];
  for await (const run of weights) runs.push(run);
  const weightData = joinBytes(runs.map(({ bytes }) => bytes)).buffer as ArrayBuffer;
  return { ...rest, weightSpecs: runs.flatMap(({ specs }) => specs), weightData };
}

const TFJS_OPTIONS: OptionNames<TfjsModelOptions> = { ...SOURCE_OPTIONS, dtype: true };

/**
 * A Keras model, from a `.keras` or `.h5` file, for `tf.loadLayersModel(tf.io.fromMemory(...))`. It
 * rejects with UNSUPPORTED, and names the layers, if TensorFlow.js would compute something else.
 *
 * @example
 * const model = await tf.loadLayersModel(tf.io.fromMemory(await toTfjsModel("model.keras")));
 */
export async function toTfjsModel(
  source: FileSource,
  options: TfjsModelOptions = {},
): Promise<ModelArtifacts> {
  const warn = warnerOf(options, TFJS_OPTIONS);
  const { dtype = "float32", signal, fetch } = options;
  if (dtype !== "float32" && dtype !== "float16") unexpected("dtype as float32 or float16", dtype);
  const file = await open(source, { signal, fetch, onWarning: forwardTo(warn) });
  try {
    return await inMemory(await convertKeras(file, options, warn));
  } finally {
    await file.close();
  }
}
