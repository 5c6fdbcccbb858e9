// Works out the features of a data set from its first records.
import type { FileSource } from "../files/io/sources.js";
import { send } from "../files/records/arguments.js";
import { DataSet, type ReadRecordsOptions } from "../files/records/data-set.js";
import { callOnRows, type Rows } from "../files/records/rows.js";
import { checkInteger } from "../runtime/check.js";
import { quote, TensorProtoError } from "../runtime/errors.js";
import { examples } from "./module.js";
import type { Feature, Features, FeatureTensor } from "./types.js";

export interface InferFeaturesOptions extends Pick<ReadRecordsOptions, "onDamage" | "signal"> {
  /** How many records to look at, or `Infinity`. By default 10,000, or as many as fill 32 MB. */
  sample?: number;
}

/** One name with one kind of list, among some records. */
export interface Sighting {
  name: string;
  dtype: FeatureTensor["dtype"];
  firstRow: number;
  rows: number;
  shortest: number;
  longest: number;
}

const SAMPLE_RECORDS = 10_000;
const SAMPLE_BYTES = 32 << 20;

/** What the records so far have in common. */
class Survey {
  records = 0;
  bytes = 0;
  readonly #sightings = new Map<string, Sighting>();

  /** Adds the first records of `rows`, as far as the limits go. */
  add(rows: Rows, maxRecords: number, maxBytes: number): void {
    let count = 0;
    while (2 * count < rows.ranges.length && this.records < maxRecords && this.bytes < maxBytes) {
      this.bytes += rows.ranges[2 * count++ + 1] as number;
      this.records++;
    }
    const list = [rows.bytes, rows.ranges.subarray(0, 2 * count)];
    for (const seen of callOnRows(examples, rows, (wasm, host) =>
      wasm.survey(...send(host, list)),
    )) {
      const known = this.#sightings.get(seen.name);
      if (!known) {
        this.#sightings.set(seen.name, seen);
        continue;
      }
      if (known.dtype !== seen.dtype) {
        throw new TensorProtoError(
          "DTYPE_MISMATCH",
          `${rows.placeOf(seen.firstRow)}: feature ${quote(seen.name)}: expected ${known.dtype} values, as in the records before, found ${seen.dtype}`,
        );
      }
      known.rows += seen.rows;
      known.shortest = Math.min(known.shortest, seen.shortest);
      known.longest = Math.max(known.longest, seen.longest);
    }
  }

  get features(): Features {
    const featureOf = ({ dtype, rows, shortest, longest }: Sighting): Feature =>
      rows === this.records && shortest === longest && longest > 0
        ? { dtype, shape: longest === 1 ? [] : [longest] }
        : { dtype, ragged: true };
    const names = [...this.#sightings.keys()].sort();
    return Object.fromEntries(
      names.map((name) => [name, featureOf(this.#sightings.get(name) as Sighting)]),
    );
  }
}

export async function inferFrom(records: AsyncIterable<Rows>, sample?: number): Promise<Features> {
  const [maxRecords, maxBytes] = sample ? [sample, Infinity] : [SAMPLE_RECORDS, SAMPLE_BYTES];
  const survey = new Survey();
  for await (const rows of records) {
    survey.add(rows, maxRecords, maxBytes);
    if (survey.records >= maxRecords || survey.bytes >= maxBytes) break;
  }
  return survey.features;
}

/**
 * The features that `readExamples` uses when it is given none. One that has the same number of
 * values in every record of the sample is fixed, and any other is ragged.
 */
export async function inferFeatures(
  source: FileSource,
  options?: InferFeaturesOptions,
): Promise<Features> {
  const set = new DataSet(options);
  const { sample } = options ?? {};
  if (sample !== undefined && sample !== Infinity) checkInteger(sample, "sample", 1);
  try {
    await set.open(source);
    return await inferFrom(set.sample(false), sample);
  } finally {
    await set.session.close();
  }
}
