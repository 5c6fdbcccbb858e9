// What a reader first wants to know of a logged scalar.
import type { Series } from "../events/scalars.js";

export interface SeriesFacts {
  count: number;
  first: number;
  /** NaN only if every value is. */
  least: number;
  last: number;
  /** The step of the first NaN, and that of the first infinity. */
  firstNan?: number;
  firstInfinity?: number;
}

export function factsOfSeries({ steps, values }: Series): SeriesFacts {
  const facts: SeriesFacts = {
    count: values.length,
    first: values[0] ?? NaN,
    least: NaN,
    last: values.at(-1) ?? NaN,
  };
  values.forEach((value, point) => {
    if (Number.isNaN(value)) facts.firstNan ??= steps[point];
    else if (!(value >= facts.least)) facts.least = value;
    if (Math.abs(value) === Infinity) facts.firstInfinity ??= steps[point];
  });
  return facts;
}

/** Such as "first NaN at step 151". It is empty if every value is finite. */
export function divergenceText({ firstNan, firstInfinity }: SeriesFacts): string {
  if (firstNan !== undefined) return `first NaN at step ${firstNan}`;
  return firstInfinity === undefined ? "" : `first infinity at step ${firstInfinity}`;
}
