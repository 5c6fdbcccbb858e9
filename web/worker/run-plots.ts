// What the cards of a log's overview draw and export.
import { tensor } from "tensorproto";
import { toCsv } from "tensorproto/files";
import { clamp, type Range, sequence } from "../shared/geometry.js";
import type { Buckets } from "../shared/types.js";
import { bucketsOf } from "./entries.js";
import { picturesOf } from "./images.js";
import { traceLine } from "./line.js";
import { catalogOf } from "./openings.js";
import { runsOf, type Series, stepsOfTrack, type Track } from "./runs.js";

export interface Curve {
  run: string;
  steps: number[];
  values: number[];
  smoothed: number[];
}

export interface Ridges {
  low: number;
  high: number;
  /** Each has the counts of equal bins from `low` to `high`. */
  ridges: { id: number; step: number; counts: number[] }[];
}

/** All the curves of a card together keep about this many stretches, and each within these bounds. */
const CARD_BUCKETS = 3000;
const CURVE_BUCKETS = [60, 400] as const;
const MAX_RIDGES = 30;
const RIDGE_BINS = 48;
const MAX_IMAGES = 4;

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

async function seriesOf(opening: number, tag: string, runs: string[]): Promise<[string, Series][]> {
  const shown = (await runsOf(opening)).filter(
    ({ name, scalars }) => runs.includes(name) && scalars.has(tag),
  );
  return shown.map(({ name, scalars }) => [name, scalars.get(tag)!]);
}

/** `span` is the first and the last step that are wanted. */
export async function curvesOf(
  opening: number,
  tag: string,
  runs: string[],
  smoothing: number,
  span: [number, number] | null,
): Promise<Curve[]> {
  const all = await seriesOf(opening, tag, runs);
  const buckets = clamp(CARD_BUCKETS / all.length, ...CURVE_BUCKETS);
  const [first, last] = span ?? [-Infinity, Infinity];
  return all.map(([run, { steps, values }]) => {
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
    return { run, steps: thin(steps), values: thin(values), smoothed: thin(smoothed) };
  });
}

export async function scalarCsv(opening: number, tag: string, runs: string[]): Promise<Blob> {
  const parts = ["run,step,wall_time,value\n"];
  for (const [run, { steps, wallTimes, values }] of await seriesOf(opening, tag, runs)) {
    const name = toCsv(tensor([[run]])).trimEnd();
    const lines = Array.from(steps, (step, i) => `${name},${step},${wallTimes[i]},${values[i]}\n`);
    parts.push(lines.join(""));
  }
  return new Blob(parts);
}

/** Shares each bucket's count among the bins that it overlaps. */
function rebin({ lefts, rights, counts }: Buckets, low: number, high: number): number[] {
  const bins = Array<number>(RIDGE_BINS).fill(0);
  const place = (edge: number): number => ((edge - low) / (high - low)) * RIDGE_BINS;
  counts.forEach((count, i) => {
    const [from, to] = [place(lefts[i]!), place(rights[i]!)];
    if (!Number.isFinite(to - from)) return;
    const first = clamp(Math.floor(from), 0, RIDGE_BINS - 1);
    if (from >= to) bins[first]! += count;
    for (let bin = first; from < to && bin < Math.min(to, RIDGE_BINS); bin++) {
      bins[bin]! += (count * (Math.min(to, bin + 1) - Math.max(from, bin))) / (to - from);
    }
  });
  return bins;
}

/** A histogram at some evenly chosen steps, among them the first and the last. */
export async function ridgesOf(opening: number, track: Track): Promise<Ridges> {
  const { items } = await catalogOf(opening);
  const steps = await stepsOfTrack(opening, "histograms", track);
  const count = Math.min(steps.length, MAX_RIDGES);
  const chosen = sequence(0, count).map(
    (i) => steps[Math.round((i * (steps.length - 1)) / Math.max(1, count - 1))]!,
  );
  const tables = [];
  for (const { id } of chosen) tables.push(bucketsOf(await items[id]!.entry!.read()));
  const edges = tables
    .flatMap(({ lefts, rights }) => [lefts[0]!, rights.at(-1)!])
    .filter(Number.isFinite);
  let [low, high] = edges.length > 0 ? [Math.min(...edges), Math.max(...edges)] : [0, 0];
  if (low === high) [low, high] = [low - 0.5, high + 0.5];
  return {
    low,
    high,
    ridges: tables.map((table, i) => ({ ...chosen[i]!, counts: rebin(table, low, high) })),
  };
}

export async function loggedImages(opening: number, id: number): Promise<Blob[]> {
  const logged = await (await catalogOf(opening)).items[id]!.entry!.read();
  if (logged.dtype !== "string") return [];
  return picturesOf(logged.data, { start: 0, end: MAX_IMAGES }).page.map(({ blob }) => blob);
}
