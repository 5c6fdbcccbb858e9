import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { TensorProtoError, within } from "../base/errors.js";
import { frameRecords } from "../records/frame.js";
import { checkList, checkObject } from "../base/check.js";
import type {
  ExamplesRequestInit,
  InferenceMethod,
  MultiInferenceRequestInit,
} from "./inference-types.js";
import { checkMethod, encodeExamplesRequest, encodeMultiRequest } from "./inference.js";
import { encodePredictRequest } from "./predict.js";
import type { InputValues, PredictRequestInit } from "./types.js";

/** A request to Predict, to MultiInference or, with its `method`, to Classify or Regress. */
export type WarmupRequest =
  | PredictRequestInit<InputValues>
  | MultiInferenceRequestInit
  | (ExamplesRequestInit & { method: InferenceMethod });

/** The server refuses to load a model with more. */
const MAX_REQUESTS = 1000;
/** The fields of a PredictionLog. Each holds a message with the request in its first field. */
const LOG_FIELDS = { classify: 2, regress: 3, multiInference: 4, predict: 6 };

function inField(number: number, bytes: Uint8Array): Uint8Array {
  return new BinaryWriter().tag(number, WireType.LengthDelimited).bytes(bytes).finish();
}

function encodeLog(request: WarmupRequest): Uint8Array {
  const log = (field: number, bytes: Uint8Array): Uint8Array => inField(field, inField(1, bytes));
  checkObject(request, "a request");
  if ("inputs" in request) return log(LOG_FIELDS.predict, encodePredictRequest(request));
  if ("tasks" in request) return log(LOG_FIELDS.multiInference, encodeMultiRequest(request));
  const { method, ...rest } = request;
  return log(LOG_FIELDS[checkMethod(method)], encodeExamplesRequest(rest));
}

/** The content of a SavedModel's `assets.extra/tf_serving_warmup_requests`. */
export function encodeWarmup(requests: readonly WarmupRequest[]): Uint8Array {
  const list = checkList(requests, "requests", (request) => request as WarmupRequest);
  if (list.length > MAX_REQUESTS) {
    throw new TensorProtoError(
      "LIMIT_EXCEEDED",
      `found ${list.length} requests; the server's limit is ${MAX_REQUESTS}`,
    );
  }
  const logs = list.map((request, i) => {
    try {
      return encodeLog(request);
    } catch (error) {
      throw within(`request ${i}`, error);
    }
  });
  return frameRecords(logs);
}
