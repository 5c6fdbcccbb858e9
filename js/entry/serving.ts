export { ModelService } from "../messages/generated/tensorflow/serving/model_service_pb.js";
export { PredictionService } from "../messages/generated/tensorflow/serving/prediction_service_pb.js";
export { createGrpcClient } from "./grpc-client.js";
export type { GrpcCallOptions, GrpcClient } from "./grpc-client.js";
export type {
  ClassifyResponse,
  ExamplesRequest,
  ExamplesRequestInit,
  MultiInferenceRequest,
  MultiInferenceRequestInit,
  MultiInferenceResponse,
  RegressResponse,
  ScoredClass,
} from "./inference-types.js";
export {
  decodeModelMetadata,
  decodeModelMetadataRequest,
  encodeModelMetadata,
  encodeModelMetadataRequest,
} from "./metadata.js";
export {
  decodePredictRequest,
  decodePredictResponse,
  encodePredictRequest,
  encodePredictResponse,
} from "./predict.js";
export { createRestClient, RestError } from "./rest-client.js";
export type { RestCallOptions, RestClient, RestClientOptions } from "./rest-client.js";
export type { RestExamplesInit } from "./rest-examples.js";
export { decodeRestResponse, encodeRestRequest } from "./rest.js";
export type { RestDecodeOptions, RestEncodeOptions, RestRequestInit } from "./rest.js";
export { modelService, predictionService } from "./service.js";
export { checkInputs } from "./signature.js";
export type {
  InputValues,
  ModelMetadata,
  ModelMetadataInit,
  ModelSpec,
  ModelStatus,
  Named,
  PredictRequest,
  PredictRequestInit,
  PredictResponse,
  PredictResponseInit,
  ServingDecodeOptions,
  Signature,
  SignatureInit,
  SignatureProblem,
} from "./types.js";
export { encodeWarmup } from "./warmup.js";
export type { WarmupRequest } from "./warmup.js";
