export { decodeExample, decodeSequenceExample } from "./decode.js";
export { encodeExample, encodeExamples, encodeSequenceExample } from "./encode.js";
export { inferFeatures, inferSequenceFeatures } from "./infer.js";
export type { InferFeaturesOptions, SequenceFeatures } from "./infer.js";
export { toJsonLine } from "./json.js";
export { readJsonLines } from "./lines.js";
export { parseExamples, transferables } from "./parse.js";
export { readExamples } from "./read.js";
export type { ReadExamplesOptions } from "./read.js";
export type {
  Batch,
  Column,
  DecodeExampleOptions,
  EncodeExampleOptions,
  Feature,
  Features,
  FeatureTensor,
  FeatureValue,
  Ragged,
  SequenceExample,
} from "./types.js";
