// What each column of the table of records holds, in all its rows.
import { describeExamples, type FeatureSummary } from "tensorproto/examples";
import { rounded, visible, whole } from "../display/words.js";
import { countFirst } from "./data-set.js";
import { catalogOf } from "./openings.js";
import { folderInfoOf } from "./splits.js";

export interface ColumnSummary {
  missing: number;
  /** A histogram's counts, or those of the commonest strings. */
  bars: number[];
  /** The range of its numbers, or its commonest string. */
  text: string;
  /** What the bars stand for, at more length. */
  detail: string;
}

/** A split is summed up whole if it is no larger than this. Otherwise the file on show is. */
const MAX_SPLIT_BYTES = 1 << 28;
const MAX_RECORDS = 1_000_000;
const MAX_CHARACTERS = 24;

let reading = new AbortController();

function summaryOf({ missing, stats, top = [] }: FeatureSummary): ColumnSummary {
  if (stats && !Number.isNaN(stats.min)) {
    const [min, max] = [stats.min, stats.max].map((value) => rounded(value, 3));
    const flaws = [
      stats.nans > 0 ? `, ${whole(stats.nans)} NaN` : "",
      stats.infinities > 0 ? `, ${whole(stats.infinities)} inf` : "",
    ];
    return {
      missing,
      bars: stats.min < stats.max ? stats.histogram.counts : [],
      text: (stats.min < stats.max ? `${min} to ${max}` : `all ${min}`) + flaws.join(""),
      detail: `Mean ${rounded(stats.mean)}, standard deviation ${rounded(stats.std)}`,
    };
  }
  if (stats) return { missing, bars: [], text: stats.count > 0 ? "none finite" : "", detail: "" };
  const texts = top.flatMap(({ value, count }) =>
    typeof value === "string" ? [`${visible(value, MAX_CHARACTERS)} × ${whole(count)}`] : [],
  );
  const repeats = texts.length === top.length && top.some(({ count }) => count > 1);
  if (!repeats) return { missing, bars: [], text: "", detail: "" };
  return {
    missing,
    bars: top.map(({ count }) => count),
    text: texts[0]!,
    detail: texts.join("\n"),
  };
}

/** Asking about another file ends the reading of the one before. */
export async function summariseFeatures(opening: number, file: number) {
  reading.abort();
  reading = new AbortController();
  const { signal } = reading;
  const catalog = await catalogOf(opening);
  const origin = catalog.origins[file]!;
  if (origin.file?.format !== "tfrecord-example") return null;
  await countFirst(origin);
  const split = (await folderInfoOf(catalog, origin)).splits.find(({ files }) =>
    files.includes(file),
  );
  const shards = split?.files.map((index) => catalog.origins[index]!.sources[0]!) ?? [];
  const isOfSplit = split && shards.reduce((sum, { size }) => sum + size, 0) <= MAX_SPLIT_BYTES;
  const { records, features } = await describeExamples(isOfSplit ? shards : origin.sources[0]!, {
    sample: MAX_RECORDS,
    signal: AbortSignal.any([signal, catalog.closed]),
    // The notices tell of damage.
    onDamage: () => undefined,
    onWarning: origin.warn,
  });
  return {
    records,
    isAll: records < MAX_RECORDS,
    split: isOfSplit ? split.name : null,
    columns: new Map(Object.entries(features).map(([name, feature]) => [name, summaryOf(feature)])),
  };
}
