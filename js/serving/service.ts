import type { Bytes } from "../types.js";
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

/** Node's Buffer, spelt so that a project without Node's types still compiles. */
type NodeBuffer = typeof globalThis extends { Buffer: { alloc(size: number): infer Made } }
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
): Method<RequestInit, Request, ResponseInit, Response> {
  return {
    path: `/tensorflow.serving.PredictionService/${name}`,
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
};
