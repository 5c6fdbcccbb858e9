// What `records --stats` prints.
import type { ExamplesSummary, FeatureSummary } from "../entry/examples.js";
import type { DType, Stats } from "../entry/index.js";
import { printTable } from "./table.js";
import { print } from "./terminal.js";
import { oneLine, plural, statistic } from "../present/words.js";

const BARS = "▁▂▃▄▅▆▇█";
const SHOWN_STRINGS = 5;
const SHOWN_CHARACTERS = 24;

function barsOf(counts: number[]): string {
  const most = Math.max(...counts);
  const barOf = (count: number): string => BARS[Math.ceil((BARS.length * count) / most) - 1] ?? " ";
  return counts.length > 1 ? `|${counts.map(barOf).join("")}|` : "";
}

function numbersText(
  { count, min, max, mean, std, zeros, nans, infinities, histogram }: Stats,
  dtype: DType,
): string {
  const finite = count - nans - infinities;
  const figures = Object.entries(finite > 0 ? { min, max, mean, std } : {});
  const counts = Object.entries({ zeros, NaN: nans, infinite: infinities }).filter(
    ([, n]) => n > 0,
  );
  const words = [...figures, ...counts].map(
    ([name, value]) => `${name} ${statistic(value, dtype)}`,
  );
  return `${words.join(", ")}  ${barsOf(histogram.counts)}`;
}

function stringText(value: string | Uint8Array): string {
  if (typeof value !== "string") return `(${plural(value.length, "byte")})`;
  const start = [...value].slice(0, SHOWN_CHARACTERS).join("");
  return JSON.stringify(start) + (start === value ? "" : "...");
}

function cellsOf([name, summary]: [string, FeatureSummary]): string[] {
  const { dtype, missing, minLength, maxLength, stats, top = [] } = summary;
  const lengths = minLength === maxLength ? String(minLength) : `${minLength} to ${maxLength}`;
  const strings = top
    .slice(0, SHOWN_STRINGS)
    .map(({ value, count }) => `${stringText(value)} ${count}`);
  const values = stats ? numbersText(stats, dtype) : strings.join(", ");
  return [name, dtype, String(missing), lengths, values].map(oneLine);
}

export async function printSummary({ records, features }: ExamplesSummary): Promise<void> {
  await printTable(
    ["FEATURE", "DTYPE", "MISSING", "LENGTH", "VALUES"],
    Object.entries(features).map(cellsOf),
  );
  await print(
    `${plural(records, "record")}. Histograms are approximate, and so are the counts of strings where over 2048 differ.`,
  );
}
