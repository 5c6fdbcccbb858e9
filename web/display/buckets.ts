// Histograms that were logged as buckets, which may be of any widths.
import { clamp } from "./geometry.js";
import type { Buckets } from "./types.js";

export const EVEN_BINS = 48;

/** Shares each bucket's count among the equal bins from `low` to `high` that it overlaps. */
export function rebin({ lefts, rights, counts }: Buckets, low: number, high: number): number[] {
  const bins = Array<number>(EVEN_BINS).fill(0);
  const place = (edge: number): number => ((edge - low) / (high - low)) * EVEN_BINS;
  counts.forEach((count, i) => {
    const [from, to] = [place(lefts[i]!), place(rights[i]!)];
    if (!Number.isFinite(to - from)) return;
    const first = clamp(Math.floor(from), 0, EVEN_BINS - 1);
    if (from >= to) bins[first]! += count;
    for (let bin = first; from < to && bin < Math.min(to, EVEN_BINS); bin++) {
      bins[bin]! += (count * (Math.min(to, bin + 1) - Math.max(from, bin))) / (to - from);
    }
  });
  return bins;
}

/** From the first edge to the last of some histograms. Equal values get a range around them. */
export function rangeOfBuckets(tables: Buckets[]): [low: number, high: number] {
  const edges = tables
    .flatMap(({ lefts, rights }) => [lefts[0]!, rights.at(-1)!])
    .filter(Number.isFinite);
  const [low, high] = edges.length > 0 ? [Math.min(...edges), Math.max(...edges)] : [0, 0];
  return low < high ? [low, high] : [low - 0.5, high + 0.5];
}
