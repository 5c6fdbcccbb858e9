// What each feature of a data set holds, from one pass in bounded memory.
import { checkDType } from "../base/check.js";
import type { FileSource } from "../io/sources.js";
import type { Stats } from "../ops/values.js";
import { type InferFeaturesOptions, sampleOf } from "./infer.js";
import { lines } from "./lines-module.js";
import { eachWholeColumn, Lengths, type StoredDType, type WholeColumn } from "./whole-columns.js";

/** The options of {@link describeExamples}. */
export interface DescribeExamplesOptions extends InferFeaturesOptions {
  /** How many records to look at. By default all. */
  sample?: number;
}

/** What {@link describeExamples} has found of one feature. */
export interface FeatureSummary {
  /** The kind of list that holds its values. */
  dtype: StoredDType;
  /** The records that lack the feature, or have no list for it. */
  missing: number;
  /** The fewest values in a record that has the feature. */
  minLength: number;
  /** The most values in a record. */
  maxLength: number;
  /**
   * The statistics of a feature of numbers. The histogram is approximate: a value that is within a
   * thousandth of the range from an edge may be counted in the bin before it.
   */
  stats?: Stats;
  /**
   * The ten commonest strings of up to 1,024 bytes, as text if they are UTF-8. With more than 2,048
   * distinct ones, a count may be short by up to a thousandth of all the strings.
   */
  top?: { value: string | Uint8Array; count: number }[];
}

/** The result of {@link describeExamples}. */
export interface ExamplesSummary {
  /** How many records were read. */
  records: number;
  /** A summary for each feature, by its name. */
  features: Record<string, FeatureSummary>;
}

/** As `stats` has by default. */
const BINS = 32;
const TOP_COUNT = 10;

/** The statistics of one feature's numbers, or its commonest strings, gathered piece by piece. */
export class ValueTally {
  /** What the C++ keeps between calls. */
  #saved = new Uint8Array(0);

  constructor(readonly dtype: StoredDType) {}

  add({ data, offsets }: Pick<WholeColumn, "data" | "offsets">): void {
    if (offsets ? offsets.length < 2 : data.length === 0) return;
    const values = { dtype: checkDType(this.dtype).number, data, offsets };
    const saved = this.#saved;
    this.#saved = lines.call((wasm, host) => {
      const next = wasm.addToTally(host.hold(saved), saved.length, values);
      return host.value(next) as Uint8Array<ArrayBuffer>;
    });
  }

  get figures(): Pick<FeatureSummary, "stats" | "top"> {
    const saved = this.#saved;
    return lines.call((wasm, host) =>
      this.dtype === "string"
        ? { top: wasm.commonestOfTally(host.hold(saved), saved.length, TOP_COUNT) }
        : { stats: wasm.statsOfTally(host.hold(saved), saved.length, BINS) },
    );
  }
}

class Tally {
  readonly #lengths = new Lengths();
  readonly #values: ValueTally;

  constructor(dtype: StoredDType) {
    this.#values = new ValueTally(dtype);
  }

  add(column: WholeColumn): void {
    this.#lengths.add(column);
    this.#values.add(column);
  }

  summary(records: number): FeatureSummary {
    const { present, shortest, longest } = this.#lengths;
    return {
      dtype: this.#values.dtype,
      missing: records - present,
      minLength: shortest,
      maxLength: longest,
      ...this.#values.figures,
    };
  }
}

/**
 * Reads a data set of Examples once, in bounded memory, and says for each feature how often it is
 * missing, how long its lists are, and what values it has.
 *
 * @example
 * ```js
 * const { features } = await describeExamples("train.tfrecord");
 * console.log(features.price.stats.mean, features.city.top[0]);
 * ```
 */
export async function describeExamples(
  source: FileSource,
  options?: DescribeExamplesOptions,
): Promise<ExamplesSummary> {
  const tallies = new Map<string, Tally>();
  const records = await eachWholeColumn(sampleOf(source, options, Infinity), (column) => {
    const { name, dtype } = column;
    const tally = tallies.get(name) ?? new Tally(dtype);
    tallies.set(name, tally);
    tally.add(column);
  });
  const names = [...tallies.keys()].sort();
  const summaries = names.map((name) => [name, tallies.get(name)?.summary(records)]);
  return { records, features: Object.fromEntries(summaries) as ExamplesSummary["features"] };
}
