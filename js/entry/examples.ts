export { decodeExample, decodeSequenceExample } from "./decode.js";
export { describeExamples } from "./describe.js";
export type { DescribeExamplesOptions, ExamplesSummary, FeatureSummary } from "./describe.js";
export { encodeExample, encodeExamples, encodeSequenceExample } from "./encode.js";
export { fromArrow } from "./from-arrow.js";
export type { ArrowTable } from "./from-arrow.js";
export { inferFeatures, inferSequenceFeatures } from "./infer.js";
export type { InferFeaturesOptions } from "./infer.js";
export { toJsonLine } from "./json.js";
export { readJsonLines } from "./lines.js";
export type { ReadJsonLinesOptions } from "./lines.js";
export { parseExamples, parseSequenceExamples, transferables } from "./parse.js";
export { readExamples, readSequenceExamples } from "./read.js";
export type { ReadExamplesOptions, ReadSequenceExamplesOptions } from "./read.js";
export { readDataSetInfo } from "./tfds.js";
export type { DataSetInfo } from "./tfds.js";
export { toArrow } from "./to-arrow.js";
export type { Arrow, ToArrowOptions } from "./to-arrow.js";
export type {
  Batch,
  Column,
  ColumnValue,
  DecodeExampleOptions,
  DecodeImage,
  EncodeExampleOptions,
  Feature,
  Features,
  FeatureTensor,
  FeatureValue,
  ListColumn,
  ParseExamplesOptions,
  Ragged,
  SequenceBatch,
  SequenceExample,
  SequenceFeatures,
} from "./types.js";
