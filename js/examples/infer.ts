// Works out the features of a data set from its first records.
import { SOURCE_OPTIONS, type SourceOptions } from "../io/session.js";
import type { FileSource } from "../io/sources.js";
import { DataSet, type ReadRecordsOptions } from "../records/data-set.js";
import type { Rows } from "../records/rows.js";
import { checkInteger } from "../base/check.js";
import { warnerOf } from "../base/warnings.js";
import type { OptionNames } from "../base/options.js";
import { firstRecords, inferFrom } from "./survey.js";
import type { Features, SequenceFeatures } from "./types.js";

/** The options of {@link inferFeatures} and {@link inferSequenceFeatures}. */
export interface InferFeaturesOptions
  extends SourceOptions, Pick<ReadRecordsOptions, "onDamage" | "split"> {
  /** How many records to look at, or `Infinity`. By default 10,000, or as many as fill 32 MB. */
  sample?: number;
}

const INFER_OPTIONS: OptionNames<InferFeaturesOptions> = {
  ...SOURCE_OPTIONS,
  onDamage: true,
  split: true,
  sample: true,
};

/** The records of the sample, in their stored order. Each item is valid until the next. */
export async function* sampleOf(
  source: FileSource,
  options: InferFeaturesOptions | undefined,
  defaultSample?: number,
): AsyncGenerator<Rows> {
  const set = new DataSet(options, warnerOf(options, INFER_OPTIONS));
  const { sample = defaultSample } = options ?? {};
  if (sample !== undefined && sample !== Infinity) checkInteger(sample, "sample", 1);
  try {
    await set.open(source);
    yield* firstRecords(set.sample(false), sample);
  } finally {
    await set.session.close();
  }
}

/**
 * Finds the features that {@link readExamples} uses when it is given none. A feature that has the same
 * number of values in every record of the sample is fixed, and any other is ragged.
 */
export async function inferFeatures(
  source: FileSource,
  options?: InferFeaturesOptions,
): Promise<Features> {
  return (await inferFrom(sampleOf(source, options), false)).context;
}

/**
 * Finds the context and the feature lists of SequenceExamples, as {@link inferFeatures} finds
 * features. A feature list is described by one of its steps.
 */
export function inferSequenceFeatures(
  source: FileSource,
  options?: InferFeaturesOptions,
): Promise<SequenceFeatures> {
  return inferFrom(sampleOf(source, options), true);
}
