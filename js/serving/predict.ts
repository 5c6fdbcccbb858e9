// PredictRequest and PredictResponse. One module reads and frames them, and the codec does the tensors.
import { checkBytes, checkList, checkObject, checkTensorTypes, checkText } from "../base/check.js";
import { quote, TensorProtoError } from "../base/errors.js";
import type { Bytes, Tensor } from "../base/types.js";
import { checkDecodeOptions, checkEncodeOptions, type EncodeOptions } from "../core/options.js";
import {
  addEntry,
  decodeTensorMap,
  encodeTensorMap,
  type NamedRange,
} from "../core/tensor-maps.js";
import instantiate from "../generated/predict.js";
import { toSpec, type WireSpec } from "../signatures/model-spec.js";
import { Module } from "../wasm/module.js";
import { checkPredictInputs, signatureNameOf } from "./inputs.js";
import { checkEntries, checkKeys, checkSpec, DECODE_OPTIONS } from "./parts.js";
import type {
  InputValues,
  PredictRequest,
  PredictRequestInit,
  PredictResponse,
  PredictResponseInit,
  ServingDecodeOptions,
} from "./types.js";

export interface PredictOutline {
  spec: WireSpec;
  tensors: NamedRange[];
  /** Only a request has this. */
  outputFilter?: string[];
}

const predict = /* @__PURE__ */ new Module(instantiate);

const ENCODE_OPTIONS = { storage: true } as const;

function decodePredict(bytes: Bytes, noun: "input" | "output", options: unknown) {
  const checked = checkDecodeOptions(options, DECODE_OPTIONS);
  const input = checkBytes(bytes);
  const outline = predict.call((wasm) => wasm.outline(input, noun === "input"));
  const tensors: Record<string, Tensor> = {};
  decodeTensorMap(input, outline.tensors, noun, checked).forEach((tensor, i) =>
    addEntry(tensors, (outline.tensors[i] as NamedRange).name, tensor),
  );
  return { spec: toSpec(outline.spec), tensors, outputFilter: outline.outputFilter };
}

/** The server refuses a name that comes twice. */
function checkFilter(outputFilter: unknown): string[] {
  const seen = new Set<string>();
  return checkList(outputFilter, "outputFilter", (item) => {
    const name = checkText(item, "an output's name");
    if (seen.has(name))
      throw new TensorProtoError("INVALID_ARGUMENT", `outputFilter has ${quote(name)} twice`);
    seen.add(name);
    return name;
  });
}

/** Encodes a PredictRequest. Given a whole signature, it first checks the request against it. */
export function encodePredictRequest(
  request: PredictRequestInit<InputValues>,
  options?: Pick<EncodeOptions, "storage">,
): Uint8Array<ArrayBuffer> {
  const { storage } = checkEncodeOptions(options, ENCODE_OPTIONS);
  checkKeys(checkObject(request, "a request as { model, inputs }"), "inputs", "outputFilter");
  const { signature, inputs, outputFilter } = request;
  const spec = checkSpec(request, signatureNameOf(signature));
  const filter = outputFilter === undefined ? [] : checkFilter(outputFilter);
  const tensors = checkPredictInputs(inputs, signature, filter);
  const envelope = predict.call((wasm) => wasm.envelope(true, spec, filter));
  return encodeTensorMap(envelope, tensors, "input", storage);
}

/** Decodes a PredictRequest and its inputs. */
export function decodePredictRequest(bytes: Bytes, options?: ServingDecodeOptions): PredictRequest {
  const { spec, tensors, outputFilter = [] } = decodePredict(bytes, "input", options);
  return Object.assign(spec, { inputs: tensors, outputFilter });
}

/** Encodes a PredictResponse. */
export function encodePredictResponse(
  response: PredictResponseInit,
  options?: Pick<EncodeOptions, "storage">,
): Uint8Array<ArrayBuffer> {
  const { storage } = checkEncodeOptions(options, ENCODE_OPTIONS);
  checkKeys(checkObject(response, "a response as { outputs }"), "outputs");
  const spec = checkSpec({ name: "", ...response });
  const tensors = checkEntries(response.outputs, "output", checkTensorTypes);
  const envelope = predict.call((wasm) => wasm.envelope(false, spec, []));
  return encodeTensorMap(envelope, tensors, "output", storage);
}

/** Decodes a PredictResponse and its outputs. */
export function decodePredictResponse(
  bytes: Bytes,
  options?: ServingDecodeOptions,
): PredictResponse {
  const { spec, tensors } = decodePredict(bytes, "output", options);
  return Object.assign(spec, { outputs: tensors });
}
