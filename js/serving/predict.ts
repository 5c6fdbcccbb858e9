import type { EncodeOptions } from "../codec.js";
import {
  checkBytes,
  checkList,
  checkObject,
  checkTensorTypes,
  checkText,
} from "../runtime/check.js";
import { checkStorage } from "../runtime/options.js";
import type { Bytes, Tensor } from "../types.js";
import { REQUEST, RESPONSE, serving } from "./module.js";
import { checkEntries, checkKeys, checkOptions, checkSpec, toRecord, toSpec } from "./parts.js";
import { requireFit } from "./signature.js";
import type {
  ModelSpec,
  PredictRequest,
  PredictRequestInit,
  PredictResponse,
  PredictResponseInit,
  ServingDecodeOptions,
} from "./types.js";

function decodePredict(
  bytes: Bytes,
  direction: number,
  options: ServingDecodeOptions | undefined,
): { spec: ModelSpec; tensors: Record<string, Tensor>; outputFilter: string[] } {
  const { copy, strict, maxBytes } = checkOptions(options);
  const input = checkBytes(bytes);
  const { spec, tensors, outputFilter } = serving.call((wasm, host) =>
    wasm.decodePredict(host.hold(input), input.length, direction, copy, strict, maxBytes),
  );
  return { spec: toSpec(spec), tensors: toRecord(tensors), outputFilter };
}

/** Encodes a PredictRequest. Given a whole signature, it first checks the request against it. */
export function encodePredictRequest(
  request: PredictRequestInit,
  options?: EncodeOptions,
): Uint8Array<ArrayBuffer> {
  const storage = checkStorage(options);
  checkKeys(checkObject(request, "a request as { model, inputs }"), "inputs", "outputFilter");
  const { signature, inputs, outputFilter = [] } = request;
  const isWhole = typeof signature === "object" && signature !== null;
  const name = isWhole ? checkText(signature.name, "the signature's name") : signature;
  const spec = checkSpec({ ...request, signature: name });
  const tensors = checkEntries(inputs, "input", checkTensorTypes);
  const filter = checkList(outputFilter, "outputFilter", (item) =>
    checkText(item, "an output's name"),
  );
  if (isWhole) requireFit(inputs, filter, signature);
  return serving.call((wasm) => wasm.encodePredict(REQUEST, spec, tensors, filter, storage));
}

/** Decodes a PredictRequest and its inputs. */
export function decodePredictRequest(bytes: Bytes, options?: ServingDecodeOptions): PredictRequest {
  const { spec, tensors, outputFilter } = decodePredict(bytes, REQUEST, options);
  return { ...spec, inputs: tensors, outputFilter };
}

/** Encodes a PredictResponse. */
export function encodePredictResponse(
  response: PredictResponseInit,
  options?: EncodeOptions,
): Uint8Array<ArrayBuffer> {
  const storage = checkStorage(options);
  checkKeys(checkObject(response, "a response as { outputs }"), "outputs");
  const spec = checkSpec({ ...response, model: response.model ?? "" });
  const tensors = checkEntries(response.outputs, "output", checkTensorTypes);
  return serving.call((wasm) => wasm.encodePredict(RESPONSE, spec, tensors, [], storage));
}

/** Decodes a PredictResponse and its outputs. */
export function decodePredictResponse(
  bytes: Bytes,
  options?: ServingDecodeOptions,
): PredictResponse {
  const { spec, tensors } = decodePredict(bytes, RESPONSE, options);
  return { ...spec, outputs: tensors };
}
