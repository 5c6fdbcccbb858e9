import type { Bytes } from "../base/types.js";
import {
  decodeClassifyResponse,
  decodeExamplesRequest,
  decodeMultiRequest,
  decodeMultiResponse,
  decodeRegressResponse,
  encodeClassifyResponse,
  encodeExamplesRequest,
  encodeMultiRequest,
  encodeMultiResponse,
  encodeRegressResponse,
} from "./inference.js";
import {
  decodeModelMetadata,
  decodeModelMetadataRequest,
  encodeModelMetadata,
  encodeModelMetadataRequest,
} from "./metadata.js";
import {
  decodePredictRequest,
  decodePredictResponse,
  encodePredictRequest,
  encodePredictResponse,
} from "./predict.js";
import { decodeStatus, decodeStatusRequest, encodeStatus, encodeStatusRequest } from "./status.js";

/** Node's Buffer, spelt so that a project without Node's types still compiles. */
export type NodeBuffer = typeof globalThis extends { Buffer: { alloc(size: number): infer Made } }
  ? Made
  : Uint8Array;

interface Method<RequestInit, Request, ResponseInit, Response> {
  path: string;
  originalName: string;
  requestStream: false;
  responseStream: false;
  requestSerialize: (request: RequestInit) => NodeBuffer;
  requestDeserialize: (bytes: Bytes) => Request;
  responseSerialize: (response: ResponseInit) => NodeBuffer;
  responseDeserialize: (bytes: Bytes) => Response;
}

/** grpc-js calls Buffer's own methods. This shares the memory. */
function toBuffer({ buffer, byteOffset, length }: Uint8Array<ArrayBuffer>): NodeBuffer {
  return globalThis.Buffer.from(buffer, byteOffset, length);
}

function method<RequestInit, Request, ResponseInit, Response>(
  name: string,
  encodeRequest: (request: RequestInit) => Uint8Array<ArrayBuffer>,
  decodeRequest: (bytes: Bytes) => Request,
  encodeResponse: (response: ResponseInit) => Uint8Array<ArrayBuffer>,
  decodeResponse: (bytes: Bytes) => Response,
  service = "PredictionService",
): Method<RequestInit, Request, ResponseInit, Response> {
  return {
    path: `/tensorflow.serving.${service}/${name}`,
    originalName: name.charAt(0).toLowerCase() + name.slice(1),
    requestStream: false,
    responseStream: false,
    requestSerialize: (request) => toBuffer(encodeRequest(request)),
    requestDeserialize: (bytes) => decodeRequest(bytes),
    responseSerialize: (response) => toBuffer(encodeResponse(response)),
    responseDeserialize: (bytes) => decodeResponse(bytes),
  };
}

/** A service definition for a client or a server of `@grpc/grpc-js`. */
export const predictionService = {
  Predict: /* @__PURE__ */ method(
    "Predict",
    encodePredictRequest,
    decodePredictRequest,
    encodePredictResponse,
    decodePredictResponse,
  ),
  GetModelMetadata: /* @__PURE__ */ method(
    "GetModelMetadata",
    encodeModelMetadataRequest,
    decodeModelMetadataRequest,
    encodeModelMetadata,
    decodeModelMetadata,
  ),
  Classify: /* @__PURE__ */ method(
    "Classify",
    encodeExamplesRequest,
    decodeExamplesRequest,
    encodeClassifyResponse,
    decodeClassifyResponse,
  ),
  Regress: /* @__PURE__ */ method(
    "Regress",
    encodeExamplesRequest,
    decodeExamplesRequest,
    encodeRegressResponse,
    decodeRegressResponse,
  ),
  MultiInference: /* @__PURE__ */ method(
    "MultiInference",
    encodeMultiRequest,
    decodeMultiRequest,
    encodeMultiResponse,
    decodeMultiResponse,
  ),
};

/** The definition of the service that says which versions of a model are loaded. */
export const modelService = {
  GetModelStatus: /* @__PURE__ */ method(
    "GetModelStatus",
    encodeStatusRequest,
    decodeStatusRequest,
    encodeStatus,
    decodeStatus,
    "ModelService",
  ),
};
