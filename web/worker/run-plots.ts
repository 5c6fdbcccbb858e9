// What the cards of a log's overview draw and export.
import type { Series } from "tensorproto/events";
import { rangeOfBuckets, rebin } from "../display/buckets.js";
import { clamp, product, type Range, sequence } from "../display/geometry.js";
import type { Repeats } from "../display/types.js";
import { csvOfSeries, divergenceText, factsOfSeries } from "../display/library.js";
import { pick, textsOf, utf8Text } from "./elements.js";
import { bucketsOf } from "./entries.js";
import { type Picture, picturesOf } from "./images.js";
import { traceLine } from "./line.js";
import { catalogOf } from "./openings.js";
import { runsOf, stepsOfTrack, type Track } from "./runs.js";

export interface Curve {
  run: string;
  /** The run went back to an earlier step after these points. */
  isEarlier: boolean;
  steps: number[];
  values: number[];
  smoothed: number[];
}

/** Which of a log's points a card shows. */
export interface ScalarQuery {
  opening: number;
  tag: string;
  runs: string[];
  repeats: Repeats;
}

export interface Ridges {
  replaced: number;
  low: number;
  high: number;
  /** Each has the counts of equal bins from `low` to `high`. */
  ridges: { id: number; step: number; counts: number[] }[];
}

/** All the curves of a card together keep about this many stretches, and each within these bounds. */
const CARD_BUCKETS = 3000;
const CURVE_BUCKETS = [60, 400] as const;
const MAX_RIDGES = 30;
const MAX_IMAGES = 4;
const MAX_TEXT = { rows: 100, columns: 10, characters: 20_000 };

/** TensorBoard's smoothing: a moving average that is corrected for having started at zero. */
function smooth(values: Float64Array, weight: number): Float64Array {
  let [sum, share] = [0, 0];
  return values.map((value) => {
    if (!Number.isFinite(value)) return value;
    sum = sum * weight + value * (1 - weight);
    share = share * weight + (1 - weight);
    return sum / share;
  });
}

async function seriesOf({ opening, tag, runs, repeats }: ScalarQuery): Promise<Series[]> {
  const wanted = new Set(runs);
  return (await runsOf(opening, repeats, (run) => wanted.has(run)))
    .filter(({ scalars }) => scalars.has(tag))
    .map(({ name, scalars }) => ({ ...scalars.get(tag)!, run: name }));
}

/** A series is cut wherever it goes back to an earlier step, as when training starts again. */
function stretchesOf({ run, steps, values }: Series) {
  const starts = [0];
  for (let i = 1; i < steps.length; i++) if (steps[i]! < steps[i - 1]!) starts.push(i);
  return starts.map((start, i) => ({
    run,
    isEarlier: i < starts.length - 1,
    steps: steps.subarray(start, starts[i + 1]),
    values: values.subarray(start, starts[i + 1]),
  }));
}

/** `span` is the first and the last step that are wanted. */
export async function curvesOf(
  query: ScalarQuery,
  smoothing: number,
  span: [number, number] | null,
) {
  const series = await seriesOf(query);
  const stretches = series.flatMap(stretchesOf);
  const buckets = clamp(CARD_BUCKETS / stretches.length, ...CURVE_BUCKETS);
  const [first, last] = span ?? [-Infinity, Infinity];
  const curves = stretches.map(({ run, isEarlier, steps, values }): Curve => {
    const smoothed = smooth(values, smoothing);
    const range: Range = {
      start: steps.findIndex((step) => step >= first),
      end: steps.findLastIndex((step) => step <= last) + 1,
    };
    const { items } = traceLine(
      range.start < 0 ? { start: 0, end: 0 } : range,
      Number,
      (item) => values[item]!,
      buckets,
    );
    const kept = items.length > 0 ? [...new Set([range.start, ...items, range.end - 1])] : [];
    const thin = (array: Float64Array): number[] => kept.map((item) => array[item]!);
    return { run, isEarlier, steps: thin(steps), values: thin(values), smoothed: thin(smoothed) };
  });
  const sumOf = (measure: (one: Series) => number): number =>
    series.reduce((sum, one) => sum + measure(one), 0);
  return {
    curves,
    replaced: sumOf(({ replaced = 0 }) => replaced),
    notPositive: sumOf(({ values }) => values.reduce((sum, value) => sum + Number(value <= 0), 0)),
    divergences: series
      .map((one) => ({ run: one.run, text: divergenceText(factsOfSeries(one)) }))
      .filter(({ text }) => text !== ""),
  };
}

export async function scalarCsv(query: ScalarQuery): Promise<Blob> {
  return new Blob([...csvOfSeries(await seriesOf(query))]);
}

/** A histogram at some evenly chosen steps, among them the first and the last. */
export async function ridgesOf(opening: number, track: Track, repeats: Repeats): Promise<Ridges> {
  const { items } = await catalogOf(opening);
  const { points: steps, replaced } = await stepsOfTrack(opening, "histograms", track, repeats);
  const count = Math.min(steps.length, MAX_RIDGES);
  const chosen = sequence(0, count).map(
    (i) => steps[Math.round((i * (steps.length - 1)) / Math.max(1, count - 1))]!,
  );
  const tables = [];
  for (const { id } of chosen) tables.push(bucketsOf(await items[id]!.entry!.read()));
  const [low, high] = rangeOfBuckets(tables);
  return {
    replaced,
    low,
    high,
    ridges: tables.map((table, i) => ({ ...chosen[i]!, counts: rebin(table, low, high) })),
  };
}

export async function loggedImages(opening: number, id: number): Promise<Picture[]> {
  const logged = await (await catalogOf(opening)).items[id]!.entry!.read();
  if (logged.dtype !== "string") return [];
  return picturesOf(logged.data, { start: 0, end: MAX_IMAGES }).page;
}

/** A logged text as rows of cells: one cell for a scalar, a column for a vector, a table for a matrix. */
export async function loggedText(opening: number, id: number) {
  const logged = await (await catalogOf(opening)).items[id]!.entry!.read();
  const width = logged.shape.length > 1 ? logged.shape.at(-1)! : 1;
  const height = width > 0 ? product(logged.shape) / width : 0;
  const cellAt = (position: number): string => {
    const element = pick(logged, [position]);
    return (element.dtype === "string" ? utf8Text(element.data[0]!) : null) ?? textsOf(element)[0]!;
  };
  const rows: string[][] = [];
  let characters = 0;
  while (rows.length < Math.min(height, MAX_TEXT.rows) && characters < MAX_TEXT.characters) {
    const first = rows.length * width;
    rows.push(sequence(first, first + Math.min(width, MAX_TEXT.columns)).map(cellAt));
    characters += rows.at(-1)!.join("").length;
  }
  return { rows, isCut: rows.length < height || width > MAX_TEXT.columns };
}
