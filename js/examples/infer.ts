// Works out the features of a data set from its first records.
import type { FileSource } from "../io/sources.js";
import { send } from "../records/arguments.js";
import { DataSet, type ReadRecordsOptions, RECORD_OPTIONS } from "../records/data-set.js";
import { callOnRows, type Rows } from "../records/rows.js";
import { checkInteger } from "../runtime/check.js";
import { quote, TensorProtoError, within } from "../runtime/errors.js";
import { warnerOf } from "../runtime/warnings.js";
import { decodeStored, type StoredExample } from "./decode.js";
import { examples } from "./module.js";
import type { Feature, Features, FeatureTensor } from "./types.js";

export interface InferFeaturesOptions extends Pick<ReadRecordsOptions, "onDamage" | "signal"> {
  /** How many records to look at, or `Infinity`. By default 10,000, or as many as fill 32 MB. */
  sample?: number;
}

export interface SequenceFeatures {
  context: Features;
  featureLists: Features;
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

const INFER_OPTIONS = { ...RECORD_OPTIONS, sample: true };
const SAMPLE_RECORDS = 10_000;
const SAMPLE_BYTES = 32 << 20;

/** What the features so far have in common. */
class Survey {
  readonly #sightings = new Map<string, Sighting>();

  add(seen: Sighting, rows: Rows): void {
    const known = this.#sightings.get(seen.name);
    if (!known) {
      this.#sightings.set(seen.name, seen);
      return;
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

  addList(name: string, list: FeatureTensor | null, rows: Rows, firstRow: number): void {
    if (list === null) return;
    const { length } = list.data;
    this.add(
      { name, dtype: list.dtype, firstRow, rows: 1, shortest: length, longest: length },
      rows,
    );
  }

  /** A feature can be fixed only if it was seen as often as `chancesOf` its name. */
  features(chancesOf: (name: string) => number | undefined): Features {
    const featureOf = ({ name, dtype, rows, shortest, longest }: Sighting): Feature =>
      rows === chancesOf(name) && shortest === longest && longest > 0
        ? { dtype, shape: longest === 1 ? [] : [longest] }
        : { dtype, ragged: true };
    const names = [...this.#sightings.keys()].sort();
    return Object.fromEntries(
      names.map((name) => [name, featureOf(this.#sightings.get(name) as Sighting)]),
    );
  }
}

/** Visits the records of the sample, and gives their number. */
async function visitSample(
  records: AsyncIterable<Rows>,
  sample: number | undefined,
  visit: (rows: Rows) => void,
): Promise<number> {
  const [maxRecords, maxBytes] = sample ? [sample, Infinity] : [SAMPLE_RECORDS, SAMPLE_BYTES];
  let count = 0;
  let bytes = 0;
  const isFull = (): boolean => count >= maxRecords || bytes >= maxBytes;
  for await (const rows of records) {
    let end = 0;
    for (; end < rows.ranges.length && !isFull(); end += 2, count++) {
      bytes += rows.ranges[end + 1] as number;
    }
    visit({ ...rows, ranges: rows.ranges.subarray(0, end) });
    if (isFull()) break;
  }
  return count;
}

export async function inferFrom(records: AsyncIterable<Rows>, sample?: number): Promise<Features> {
  const survey = new Survey();
  const count = await visitSample(records, sample, (rows) => {
    const sightings = callOnRows(examples, rows, (wasm, host) =>
      wasm.survey(...send(host, [rows.bytes, rows.ranges])),
    );
    for (const seen of sightings) survey.add(seen, rows);
  });
  return survey.features(() => count);
}

function decodeRow(rows: Rows, row: number): StoredExample {
  const [offset = 0, size = 0] = rows.ranges.subarray(2 * row);
  try {
    return decodeStored(rows.bytes.subarray(offset, offset + size), true, { copy: false });
  } catch (error) {
    throw within(rows.placeOf(row), error, null);
  }
}

async function inferSequencesFrom(
  records: AsyncIterable<Rows>,
  sample?: number,
): Promise<SequenceFeatures> {
  const [context, lists] = [new Survey(), new Survey()];
  const stepCounts = new Map<string, number>();
  const count = await visitSample(records, sample, (rows) => {
    for (let row = 0; 2 * row < rows.ranges.length; row++) {
      const stored = decodeRow(rows, row);
      for (const [name, list] of Object.entries(stored.context))
        context.addList(name, list, rows, row);
      for (const [name, steps] of Object.entries(stored.featureLists)) {
        stepCounts.set(name, (stepCounts.get(name) ?? 0) + steps.length);
        for (const step of steps) lists.addList(name, step, rows, row);
      }
    }
  });
  return {
    context: context.features(() => count),
    featureLists: lists.features((name) => stepCounts.get(name)),
  };
}

async function inferWith<Result>(
  infer: (records: AsyncIterable<Rows>, sample?: number) => Promise<Result>,
  source: FileSource,
  options: InferFeaturesOptions | undefined,
): Promise<Result> {
  const set = new DataSet(options, warnerOf(options, INFER_OPTIONS));
  const { sample } = options ?? {};
  if (sample !== undefined && sample !== Infinity) checkInteger(sample, "sample", 1);
  try {
    await set.open(source);
    return await infer(set.sample(false), sample);
  } finally {
    await set.session.close();
  }
}

/**
 * The features that `readExamples` uses when it is given none. One that has the same number of
 * values in every record of the sample is fixed, and any other is ragged.
 */
export function inferFeatures(
  source: FileSource,
  options?: InferFeaturesOptions,
): Promise<Features> {
  return inferWith(inferFrom, source, options);
}

/** The same for SequenceExamples. A feature list is described by one of its steps. */
export function inferSequenceFeatures(
  source: FileSource,
  options?: InferFeaturesOptions,
): Promise<SequenceFeatures> {
  return inferWith(inferSequencesFrom, source, options);
}
