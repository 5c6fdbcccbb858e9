// The bodies of Predict in TF Serving's REST API.
import { quote, TensorProtoError, tagOf, unexpected } from "../base/errors.js";
import {
  type Checked,
  checkBytes,
  checkDType,
  checkObject,
  checkTensorTypes,
  checkText,
} from "../base/check.js";
import { checkOptions, type OptionNames } from "../base/options.js";
import { rest } from "../wasm/rest-module.js";
import { checkDecodeOptions } from "../core/options.js";
import type { TensorInfo } from "../core/tensor-info.js";
import type { Bytes, Tensor } from "../base/types.js";
import { checkPredictInputs, dtypeOf, isTensor, isWhole, signatureNameOf } from "./inputs.js";
import type { Entries } from "../signatures/stored.js";
import { checkOnlyKeys, toMap, toRecord } from "./parts.js";
import { inputsToSend } from "./signature.js";
import type { InputValues, Named, PredictRequestInit, Signature } from "./types.js";

/** A call to Predict over REST. */
export interface RestRequestInit extends Pick<PredictRequestInit, "signature"> {
  /** The inputs by name or, for a model with one input, that input alone. */
  inputs: Named<InputValues> | InputValues;
}

/** The options of {@link encodeRestRequest}. */
export interface RestEncodeOptions {
  /** `columnar`, the default, is the key `inputs`. `row` is `instances`. */
  layout?: "columnar" | "row";
}

/** The options of {@link decodeRestResponse}. */
export interface RestDecodeOptions {
  /** Gives the outputs their dtypes, and a lone output its name. */
  signature?: Pick<Signature, "outputs">;
  /** The most memory that the outputs may take together. 2 GiB by default. */
  maxBytes?: number;
}

const DECODE_OPTIONS: OptionNames<RestDecodeOptions> = { signature: true, maxBytes: true };

/** The name of a lone output when there is no signature to give one. */
const LONE_NAME = "output";

/** The JSON of a request, up to the members that hold its data. */
export function bodyStart(signature: unknown): string {
  const name = signature === undefined ? "" : checkText(signature, "signature");
  return name === "" ? "{" : `{"signature_name":${JSON.stringify(name)},`;
}

/** `before` and `after` are written with the tensors, as adding them later would copy it all. */
export function writeTensors(
  tensors: Entries<Checked>,
  { byRow = false, isNamed = true, before = "", after = "" } = {},
): string {
  return rest.call((wasm) => wasm.writeTensors(tensors, byRow, isNamed, before, after));
}

/** Puts a lone input under the name that the signature has for it. */
function nameLoneInput(input: unknown, signature: RestRequestInit["signature"]): Named<unknown> {
  const names = isWhole(signature) ? [...toMap(signature.inputs, "signature input").keys()] : [""];
  if (names.length === 1) return new Map([[names[0] as string, input]]);
  throw new TensorProtoError(
    "SIGNATURE_MISMATCH",
    `expected the signature's ${names.length} inputs by name, found one without a name`,
  );
}

/** TF Serving's JSON parser asks for every input, even one that has a default. */
function requireAll(tensors: Entries<Checked>, inputs: unknown, layout: string): void {
  const given = new Set(tensors.map(({ name }) => name));
  const missing = [...inputsToSend(inputs).keys()].filter((name) => !given.has(name));
  if (missing.length === 0) return;
  const why =
    layout === "row" ? "a default has no rows" : "this signature lacks the default's value";
  throw new TensorProtoError(
    "SIGNATURE_MISMATCH",
    `expected ${missing.map(quote).join(", ")} among the inputs: over REST the server needs every input, and ${why}`,
  );
}

/** Encodes the body of a POST to `:predict`. Given a whole signature, it first checks the inputs. */
export function encodeRestRequest(request: RestRequestInit, options?: RestEncodeOptions): string {
  const { layout = "columnar" } = checkOptions(options, { layout: true });
  if (layout !== "columnar" && layout !== "row") unexpected("layout as columnar or row", layout);
  checkOnlyKeys(checkObject(request, "a request as { inputs }"), ["inputs", "signature"]);
  const { inputs, signature } = request;
  const isNamed = ["Object", "Map"].includes(tagOf(inputs)) && !isLoneTensor(inputs);
  const named = isNamed ? inputs : nameLoneInput(inputs, signature);
  const tensors = checkPredictInputs(named, signature);
  if (isWhole(signature) && layout === "columnar") {
    for (const [name, tensor] of toMap(signature.defaults ?? {}, "default")) {
      if (!tensors.some((given) => given.name === name))
        tensors.push({ name, value: checkTensorTypes(tensor) });
    }
  }
  if (isWhole(signature)) requireAll(tensors, signature.inputs, layout);
  return writeTensors(tensors, {
    byRow: layout === "row",
    isNamed: isNamed || tensors.length > 1,
    before: `${bodyStart(signatureNameOf(signature))}"${layout === "row" ? "instances" : "inputs"}":`,
    after: "}",
  });
}

/** Inputs by name may well have one called "dtype". */
function isLoneTensor(inputs: unknown): boolean {
  return isTensor(inputs) && "shape" in inputs && "data" in inputs;
}

/** JSON cannot show the sizes that follow a 0, so they come from the signature. */
function completeShape(tensor: Tensor, info: TensorInfo | undefined): void {
  if (tensor.shape.at(-1) !== 0 || !Array.isArray(info?.shape)) return;
  tensor.shape.push(...info.shape.slice(tensor.shape.length).map((size) => size ?? 0));
}

/** Decodes the body of a response to `:predict`, in either layout. */
export function decodeRestResponse(
  body: string | Bytes,
  options?: RestDecodeOptions,
): { outputs: Record<string, Tensor> } {
  const { signature, maxBytes } = checkOptions(options, DECODE_OPTIONS);
  const limit = checkDecodeOptions({ maxBytes }).maxBytes;
  const stated = signature === undefined ? {} : checkObject(signature, "a whole signature").outputs;
  const infos = toMap<TensorInfo>(stated, "signature output");
  const dtypes = [...infos].map(([name, info]) => {
    const dtype = dtypeOf(info);
    return { name, value: dtype === undefined ? 0 : checkDType(dtype).number };
  });
  const loneName = dtypes.length > 1 ? undefined : (dtypes[0]?.name ?? LONE_NAME);
  const bytes =
    typeof body === "string" ? new TextEncoder().encode(body) : checkBytes(body, "text or bytes");
  const outputs = rest.call((wasm) => wasm.readResponse(bytes, loneName, dtypes, limit));
  for (const { name, value } of outputs) completeShape(value, infos.get(name));
  return { outputs: toRecord(outputs) };
}
