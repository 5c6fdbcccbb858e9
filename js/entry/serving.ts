export { ModelService } from "../messages/generated/tensorflow/serving/model_service_pb.js";
export { PredictionService } from "../messages/generated/tensorflow/serving/prediction_service_pb.js";
export { createGrpcClient } from "../serving/grpc-client.js";
export type { GrpcCallOptions, GrpcClient } from "../serving/grpc-client.js";
export type {
  ClassifyResponse,
  ExamplesRequest,
  ExamplesRequestInit,
  MultiInferenceRequest,
  MultiInferenceRequestInit,
  MultiInferenceResponse,
  RegressResponse,
  ScoredClass,
} from "../serving/inference-types.js";
export {
  decodeModelMetadata,
  decodeModelMetadataRequest,
  encodeModelMetadata,
  encodeModelMetadataRequest,
} from "../serving/metadata.js";
export {
  decodePredictRequest,
  decodePredictResponse,
  encodePredictRequest,
  encodePredictResponse,
} from "../serving/predict.js";
export { createRestClient, RestError } from "../serving/rest-client.js";
export type { RestCallOptions, RestClient, RestClientOptions } from "../serving/rest-client.js";
export type { RestExamplesInit } from "../serving/rest-examples.js";
export { decodeRestResponse, encodeRestRequest } from "../serving/rest.js";
export type { RestDecodeOptions, RestEncodeOptions, RestRequestInit } from "../serving/rest.js";
export { modelService, predictionService } from "../serving/service.js";
export { checkInputs } from "../serving/signature.js";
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
} from "../serving/types.js";
export { encodeWarmup } from "../serving/warmup.js";
export type { WarmupRequest } from "../serving/warmup.js";
