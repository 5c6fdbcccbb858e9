import type { EncodeOptions } from "../core/codec.js";
import { quote, TensorProtoError } from "../base/errors.js";
import { checkBytes, checkList, checkObject, checkTensorTypes, checkText } from "../base/check.js";
import { checkStorage } from "../core/options.js";
import type { Bytes, Tensor } from "../base/types.js";
import { checkPredictInputs, nameOf } from "./inputs.js";
import { serving } from "./module.js";
import { checkEntries, checkKeys, checkOptions, checkSpec, toRecord } from "./parts.js";
import { toSpec } from "../signatures/stored.js";
import type {
  InputValues,
  ModelSpec,
  PredictRequest,
  PredictRequestInit,
  PredictResponse,
  PredictResponseInit,
  ServingDecodeOptions,
} from "./types.js";

function decodePredict(
  bytes: Bytes,
  isRequest: boolean,
  options: ServingDecodeOptions | undefined,
): { spec: ModelSpec; tensors: Record<string, Tensor>; outputFilter: string[] } {
  const { copy, strict, maxBytes } = checkOptions(options);
  const input = checkBytes(bytes);
  const { spec, tensors, outputFilter } = serving.call((wasm, host) =>
    wasm.decodePredict(host.hold(input), input.length, isRequest, copy, strict, maxBytes),
  );
  return { spec: toSpec(spec), tensors: toRecord(tensors), outputFilter };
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
  options?: EncodeOptions,
): Uint8Array<ArrayBuffer> {
  const storage = checkStorage(options);
  checkKeys(checkObject(request, "a request as { model, inputs }"), "inputs", "outputFilter");
  const { signature, inputs, outputFilter = [] } = request;
  const spec = checkSpec({ ...request, signature: nameOf(signature) });
  const filter = checkFilter(outputFilter);
  const tensors = checkPredictInputs(inputs, signature, filter);
  return serving.call((wasm) => wasm.encodePredict(true, spec, tensors, filter, storage));
}

/** Decodes a PredictRequest and its inputs. */
export function decodePredictRequest(bytes: Bytes, options?: ServingDecodeOptions): PredictRequest {
  const { spec, tensors, outputFilter } = decodePredict(bytes, true, options);
  return { ...spec, inputs: tensors, outputFilter };
}

/** Encodes a PredictResponse. */
export function encodePredictResponse(
  response: PredictResponseInit,
  options?: EncodeOptions,
): Uint8Array<ArrayBuffer> {
  const storage = checkStorage(options);
  checkKeys(checkObject(response, "a response as { outputs }"), "outputs");
  const spec = checkSpec({ name: "", ...response });
  const tensors = checkEntries(response.outputs, "output", checkTensorTypes);
  return serving.call((wasm) => wasm.encodePredict(false, spec, tensors, [], storage));
}

/** Decodes a PredictResponse and its outputs. */
export function decodePredictResponse(
  bytes: Bytes,
  options?: ServingDecodeOptions,
): PredictResponse {
  const { spec, tensors } = decodePredict(bytes, false, options);
  return { ...spec, outputs: tensors };
}
