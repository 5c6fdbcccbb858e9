// PredictRequest and PredictResponse. src/bindings/codec/predict.cc is the other half.
import { checkBytes, checkList, checkObject, checkTensorTypes, checkText } from "../base/check.js";
import { quote, TensorProtoError } from "../base/errors.js";
import type { Bytes } from "../base/types.js";
import { checkDecodeOptions, checkEncodeOptions, type EncodeOptions } from "../core/options.js";
import { codec } from "../wasm/codec-module.js";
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

const ENCODE_OPTIONS = { storage: true } as const;

function decodePredict(bytes: Bytes, kind: "request" | "response", options: unknown) {
  const { copy, strict, maxBytes } = checkDecodeOptions(options, DECODE_OPTIONS);
  const input = checkBytes(bytes);
  return codec.call((wasm) =>
    wasm.decodePredict(input, input.length, kind === "request", copy, strict, maxBytes),
  );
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
  return codec.call((wasm) => wasm.encodePredict(spec, tensors, filter, storage));
}

/** Decodes a PredictRequest and its inputs. */
export function decodePredictRequest(bytes: Bytes, options?: ServingDecodeOptions): PredictRequest {
  return decodePredict(bytes, "request", options) as PredictRequest;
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
  return codec.call((wasm) => wasm.encodePredict(spec, tensors, undefined, storage));
}

/** Decodes a PredictResponse and its outputs. */
export function decodePredictResponse(
  bytes: Bytes,
  options?: ServingDecodeOptions,
): PredictResponse {
  return decodePredict(bytes, "response", options) as PredictResponse;
}
