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
export { predictionService } from "./service.js";
export { checkInputs } from "./signature.js";
export type {
  ModelMetadata,
  ModelMetadataInit,
  ModelSpec,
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
