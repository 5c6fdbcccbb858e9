// What each column of the table of records holds, in all its rows.
import { sequence } from "../display/geometry.js";
import { type ColumnFacts, factsOfColumns } from "../display/library.js";
import { rounded, visible, whole } from "../display/words.js";
import { catalogOf } from "./openings.js";
import { urgently } from "./pace.js";
import { dataSetAt, QUIETLY } from "./record-rows.js";

export interface ColumnSummary {
  missing: number;
  /** A histogram's counts, or those of the commonest strings. */
  bars: number[];
  /** The range of its numbers, or its commonest string. */
  text: string;
  /** What the bars stand for, at more length. */
  detail: string;
  /** Every class of a label, and then any value that is no class. */
  classes?: { name: string; count: number }[];
}

const MAX_RECORDS = 1_000_000;
/** A larger data set is summed up from about this many of its first bytes. */
const MAX_BYTES = 1 << 30;
const MAX_CHARACTERS = 24;
/** Up to this many integers get a bar each. In a wider range, uneven bins no longer show. */
const MAX_BARS = 1024;
const MAX_DETAILED = 20;
const HEAD_START_MS = 1000;

let reading = new AbortController();

function classesOf(names: string[], counts: Map<number, number>): ColumnSummary["classes"] {
  const strays = [...counts].filter(([value]) => names[value] === undefined);
  return [
    ...names.map((name, value) => ({ name: visible(name, 80), count: counts.get(value) ?? 0 })),
    ...strays.map(([value, count]) => ({ name: `${value} (no class)`, count })),
  ];
}

function summaryOf({ missing, stats, counts, top = [] }: ColumnFacts): ColumnSummary {
  if (stats && !Number.isNaN(stats.min)) {
    const [min, max] = [stats.min, stats.max].map((value) => rounded(value, 3));
    const flaws = [
      stats.nans > 0 ? `, ${whole(stats.nans)} NaN` : "",
      stats.infinities > 0 ? `, ${whole(stats.infinities)} inf` : "",
    ];
    const isNarrow = counts && stats.max - stats.min < MAX_BARS;
    const each = isNarrow && sequence(stats.min, stats.max + 1).map((at) => counts.get(at) ?? 0);
    const lines = each && each.length <= MAX_DETAILED ? each : [];
    return {
      missing,
      bars: stats.min < stats.max ? each || stats.histogram.counts : [],
      text: (stats.min < stats.max ? `${min} to ${max}` : `all ${min}`) + flaws.join(""),
      detail: [
        `Mean ${rounded(stats.mean)}, standard deviation ${rounded(stats.std)}`,
        ...lines.map((count, at) => `${stats.min + at} × ${whole(count)}`),
      ].join("\n"),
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

/** Asking about another data set ends the reading of the one before. */
export async function summariseFeatures(opening: number, set: number) {
  reading.abort();
  reading = new AbortController();
  const signal = AbortSignal.any([reading.signal, (await catalogOf(opening)).closed]);
  const dataSet = await dataSetAt(opening, set);
  // Counting is far quicker than summing up, so for a while it goes first.
  await urgently(dataSet.countUntil(performance.now() + HEAD_START_MS));
  const [first] = dataSet.files;
  await first!.countUntil({ count: 1 });
  const isLarge = dataSet.summary.size > MAX_BYTES;
  const fitting = isLarge ? Math.ceil(MAX_BYTES / first!.meanSize) : Infinity;
  const sample = Math.min(MAX_RECORDS, fitting || MAX_RECORDS);
  const isSequence = dataSet.shards.some(({ file }) => file?.format !== "tfrecord-example");
  const options = { ...QUIETLY, isSequence, sample, signal };
  const { records, columns } = await factsOfColumns(dataSet.sources, options);
  const summaries = [...columns].map(([name, facts]): [string, ColumnSummary] => {
    const names = dataSet.labels.get(name);
    const classes = names?.length && facts.counts ? classesOf(names, facts.counts) : undefined;
    return [name, { ...summaryOf(facts), classes }];
  });
  return { records, isAll: records < sample, columns: new Map(summaries) };
}
