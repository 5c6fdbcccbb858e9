// Reduces a run of numbers to as many points as a plot can show.
import { type SpecialName, specialName } from "../display/colours.js";
import type { Range } from "../display/geometry.js";

export interface Line {
  /** Which of the run's items each point is. */
  items: number[];
  x: number[];
  /** `null` for NaN and the infinities. */
  y: (number | null)[];
  marks: { x: number; name: SpecialName }[];
}

const BUCKETS = 1000;

/** Keeps the lowest, the highest and a non-finite item of each bucket, so that no spike is lost. */
export function traceLine(
  { start, end }: Range,
  xOf: (item: number) => number,
  yOf: (item: number) => number,
  buckets = BUCKETS,
): Line {
  const line: Line = { items: [], x: [], y: [], marks: [] };
  const size = Math.ceil((end - start) / buckets);
  for (let first = start; first < end; first += size) {
    let [low, high, lowest, highest, special] = [Infinity, -Infinity, -1, -1, -1];
    for (let item = first, last = Math.min(first + size, end); item < last; item++) {
      const value = yOf(item);
      if (!Number.isFinite(value)) special = item;
      else {
        if (value < low) [low, lowest] = [value, item];
        if (value > high) [high, highest] = [value, item];
      }
    }
    for (const item of new Set([lowest, highest, special].sort((a, b) => a - b))) {
      if (item < 0) continue;
      line.items.push(item);
      line.x.push(xOf(item));
      line.y.push(item === special ? null : yOf(item));
      if (item === special) line.marks.push({ x: xOf(item), name: specialName(yOf(item)) });
    }
  }
  return line;
}
