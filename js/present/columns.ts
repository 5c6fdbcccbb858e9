// What each column of a table of records holds. It goes beyond `describeExamples` in two ways: it
// also reads SequenceExamples, and it counts each value of a feature of integers, such as a label.
import type { PackedStrings, Tensor } from "../base/types.js";
import { type FeatureSummary, ValueTally } from "../examples/describe.js";
import { type InferFeaturesOptions, sampleOf } from "../examples/infer.js";
import { Parser } from "../examples/parse.js";
import { type Sighting, Survey } from "../examples/survey.js";
import type { Ragged } from "../examples/types.js";
import {
  eachWholeColumn,
  MAX_CELLS,
  type StoredDType,
  type WholeColumn,
} from "../examples/whole-columns.js";
import type { FileSource } from "../io/sources.js";
import { stats } from "../ops/values.js";
import { partOf, type Rows } from "../records/rows.js";

export interface ColumnFacts extends Pick<FeatureSummary, "missing" | "stats" | "top"> {
  /** How often each integer occurs. It is absent if the integers lie too far apart. */
  counts?: Map<number, number>;
}

type Values = Pick<WholeColumn, "data" | "offsets">;

/** `stats` has at most this many bins. */
const MAX_LEVELS = 65536;

class Column {
  present = 0;
  readonly #values: ValueTally;
  #counts: Map<number, number> | undefined;

  constructor(dtype: StoredDType) {
    this.#values = new ValueTally(dtype);
    if (dtype === "int64") this.#counts = new Map();
  }

  /** `records` is how many records the values come from. */
  add(values: Values, records: number): void {
    this.present += records;
    this.#values.add(values);
    if (values.data.length > 0) this.#count(values.data as BigInt64Array);
  }

  #count(data: BigInt64Array): void {
    const counts = this.#counts;
    if (!counts) return;
    const integers = { dtype: "int64" as const, shape: [data.length], data };
    const { min, max } = stats(integers, { bins: 0 });
    const bins = max - min + 1;
    if (bins > MAX_LEVELS || counts.size > MAX_LEVELS || ![min, max].every(Number.isSafeInteger)) {
      this.#counts = undefined;
      return;
    }
    stats(integers, { bins }).histogram.counts.forEach((count, bin) => {
      if (count > 0) counts.set(min + bin, (counts.get(min + bin) ?? 0) + count);
    });
  }

  facts(records: number): ColumnFacts {
    return { missing: records - this.present, ...this.#values.figures, counts: this.#counts };
  }
}

type ColumnOf = (name: string, dtype: StoredDType) => Column;

function valuesOf({ values }: Ragged): Values {
  const { bytes, offsets } = values as PackedStrings;
  return { data: bytes ?? (values as Tensor).data, offsets };
}

const raggedFeatures = (sightings: Sighting[]) =>
  Object.fromEntries(
    sightings.map(({ name, dtype }) => [
      name,
      { dtype, ragged: true, ...(dtype === "string" && { packed: true }) },
    ]),
  );

function addSequences(rows: Rows, sightings: Sighting[], columnOf: ColumnOf): void {
  const typed = sightings.filter(({ dtype }) => dtype);
  const lists = typed.filter(({ isFeatureList }) => isFeatureList);
  // In a table, a feature list hides a feature of the context that has its name.
  const listNames = new Set(lists.map(({ name }) => name));
  const context = typed.filter(({ name }) => !listNames.has(name));
  const parser = new Parser(raggedFeatures(context), {}, raggedFeatures(lists));
  const step = Math.ceil(MAX_CELLS / Math.max(1, typed.length));
  for (let first = 0; 2 * first < rows.ranges.length; first += step) {
    const batch = parser.parseSequences(partOf(rows, first, step));
    for (const { name, dtype, count } of context) {
      const values = valuesOf(batch.context[name] as Ragged);
      columnOf(name, dtype as StoredDType).add(values, first === 0 ? count : 0);
    }
    for (const { name, dtype } of lists) {
      const values = valuesOf((batch.featureLists[name] as Ragged<unknown>).values as Ragged);
      const withSteps = (batch.lengths[name] as Int32Array).filter((steps) => steps > 0);
      columnOf(name, dtype as StoredDType).add(values, withSteps.length);
    }
  }
}

async function addAllSequences(pieces: AsyncIterable<Rows>, columnOf: ColumnOf): Promise<number> {
  const survey = new Survey(true);
  let records = 0;
  for await (const rows of pieces) {
    addSequences(rows, survey.add(rows), columnOf);
    records += rows.ranges.length / 2;
  }
  return records;
}

/** Reads a data set once. A feature list's facts cover all its steps. */
export async function factsOfColumns(
  source: FileSource,
  { isSequence, ...options }: InferFeaturesOptions & { isSequence: boolean },
): Promise<{ records: number; columns: Map<string, ColumnFacts> }> {
  const columns = new Map<string, Column>();
  const columnOf: ColumnOf = (name, dtype) => {
    if (!columns.has(name)) columns.set(name, new Column(dtype));
    return columns.get(name) as Column;
  };
  const pieces = sampleOf(source, options, Infinity);
  const records = isSequence
    ? await addAllSequences(pieces, columnOf)
    : await eachWholeColumn(pieces, (piece) =>
        columnOf(piece.name, piece.dtype).add(piece, piece.records.length),
      );
  const facts = [...columns].map(([name, column]) => [name, column.facts(records)] as const);
  return { records, columns: new Map(facts) };
}
