// Works out which features some records have.
import { callOnRows, inRecord, type RecordPlace, type Rows } from "../records/rows.js";
import { quote, TensorProtoError } from "../base/errors.js";
import { examples } from "./module.js";
import type { Feature, Features, FeatureTensor, SequenceFeatures } from "./types.js";

/** One name with one kind of list, among some records. */
export interface Sighting {
  name: string;
  isFeatureList: boolean;
  /** Absent for the steps of a feature list that have no list. */
  dtype?: FeatureTensor["dtype"];
  firstRow: number;
  /** Of records, or of steps. */
  count: number;
  shortest: number;
  longest: number;
}

const SAMPLE_RECORDS = 10_000;
const SAMPLE_BYTES = 32 << 20;

/** The failure for a feature whose first record among some has another dtype than those before. */
export function changedDType(
  seen: Pick<Sighting, "name" | "dtype">,
  known: string | undefined,
  place: RecordPlace,
): unknown {
  const message = `feature ${quote(seen.name)}: expected ${known} values, as in the records before, found ${seen.dtype}`;
  return inRecord(place, new TensorProtoError("DTYPE_MISMATCH", message));
}

function merge(known: Sighting, seen: Sighting, rows: Rows): void {
  known.dtype ??= seen.dtype;
  if (seen.dtype && seen.dtype !== known.dtype) {
    throw changedDType(seen, known.dtype, rows.placeOf(seen.firstRow));
  }
  known.count += seen.count;
  known.shortest = Math.min(known.shortest, seen.shortest);
  known.longest = Math.max(known.longest, seen.longest);
}

/** What the records so far have in common. */
export class Survey {
  readonly #context = new Map<string, Sighting>();
  readonly #lists = new Map<string, Sighting>();
  #records = 0;

  /** Unless `isSequence`, it refuses a record that has feature lists. */
  constructor(readonly isSequence: boolean) {}

  /** Gives the features that these rows have. */
  add(rows: Rows): Sighting[] {
    const sightings = callOnRows(examples, rows, (wasm) => wasm.survey(rows, this.isSequence));
    for (const seen of sightings) {
      const map = seen.isFeatureList ? this.#lists : this.#context;
      const known = map.get(seen.name);
      if (known) merge(known, seen, rows);
      else map.set(seen.name, seen);
    }
    this.#records += rows.ranges.length / 2;
    return sightings;
  }

  get features(): SequenceFeatures {
    return {
      context: this.#featuresOf(this.#context),
      featureLists: this.#featuresOf(this.#lists),
    };
  }

  #featuresOf(map: Map<string, Sighting>): Features {
    const features = [...map.keys()].sort().flatMap((name): [string, Feature][] => {
      const { dtype, isFeatureList, count, shortest, longest } = map.get(name) as Sighting;
      if (!dtype) return [];
      const isFixed =
        shortest === longest && longest > 0 && (isFeatureList || count === this.#records);
      const shape = longest === 1 ? [] : [longest];
      return [[name, isFixed ? { dtype, shape } : { dtype, ragged: true }]];
    });
    return Object.fromEntries(features);
  }
}

/** The first `sample` records or, by default, the first 10,000 or as many as fill 32 MB. */
export async function* firstRecords(
  records: AsyncIterable<Rows>,
  sample?: number,
): AsyncGenerator<Rows> {
  let [recordsLeft, bytesLeft] = sample ? [sample, Infinity] : [SAMPLE_RECORDS, SAMPLE_BYTES];
  for await (const rows of records) {
    let count = Math.min(rows.ranges.length / 2, recordsLeft);
    for (let row = 0; row < count && bytesLeft < Infinity; row++) {
      bytesLeft -= rows.ranges[2 * row + 1] as number;
      if (bytesLeft <= 0) count = row + 1;
    }
    recordsLeft -= count;
    yield { ...rows, ranges: rows.ranges.subarray(0, 2 * count) };
    if (recordsLeft === 0 || bytesLeft <= 0) return;
  }
}

export async function inferFrom(
  records: AsyncIterable<Rows>,
  isSequence: boolean,
): Promise<SequenceFeatures> {
  const survey = new Survey(isSequence);
  for await (const rows of records) survey.add(rows);
  return survey.features;
}
