export { decodeExample, decodeSequenceExample } from "../examples/decode.js";
export { describeExamples } from "../examples/describe.js";
export type {
  DescribeExamplesOptions,
  ExamplesSummary,
  FeatureSummary,
} from "../examples/describe.js";
export { encodeExample, encodeExamples, encodeSequenceExample } from "../examples/encode.js";
export { fromArrow } from "../examples/from-arrow.js";
export type { ArrowTable } from "../examples/from-arrow.js";
export { inferFeatures, inferSequenceFeatures } from "../examples/infer.js";
export type { InferFeaturesOptions } from "../examples/infer.js";
export { toJsonLine } from "../examples/json.js";
export { readJsonLines } from "../examples/lines.js";
export type { ReadJsonLinesOptions } from "../examples/lines.js";
export { parseExamples, parseSequenceExamples, transferables } from "../examples/parse.js";
export { readExamples, readSequenceExamples } from "../examples/read.js";
export type { ReadExamplesOptions, ReadSequenceExamplesOptions } from "../examples/read.js";
export { readDataSetInfo } from "../examples/tfds.js";
export type { DataSetInfo } from "../examples/tfds.js";
export { toArrow } from "../examples/to-arrow.js";
export type { Arrow, ToArrowOptions } from "../examples/to-arrow.js";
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
} from "../examples/types.js";
