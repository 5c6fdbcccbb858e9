// The weights that differ between two models, as a table with the worst first.
import type { Comparison } from "../ops/values.js";
import { plural, rounded, shapeText, whole } from "./words.js";

export interface WeightChange {
  name: string;
  shape: number[];
  comparison: Comparison;
  /** As `compareWithNorm` gives it. */
  relativeNorm: number;
  /** What the figures do not show, such as both values of a scalar. */
  note?: string;
}

const DIGITS = 3;

export const WEIGHT_HEADINGS = ["WEIGHT", "SHAPE", "DIFFER", "MAX ERROR", "RELATIVE NORM", ""];

/** NaN is the worst. A weight that was all zeros has no size to measure by, so its error counts as it is. */
function badnessOf({ relativeNorm, comparison }: WeightChange): number {
  if (Number.isNaN(relativeNorm)) return Number.MAX_VALUE;
  return Number.isFinite(relativeNorm) ? relativeNorm : comparison.maxError;
}

export const worstFirst = (changes: WeightChange[]): WeightChange[] =>
  changes.toSorted((a, b) => badnessOf(b) - badnessOf(a));

function normText(norm: number): string {
  if (Number.isNaN(norm)) return "not finite";
  return Number.isFinite(norm) ? rounded(norm, DIGITS) : "was zero";
}

export function weightRow({
  name,
  shape,
  comparison,
  relativeNorm,
  note = "",
}: WeightChange): string[] {
  const { mismatches, count, maxError } = comparison;
  const differing = mismatches === count ? "all" : whole(mismatches);
  return [
    name,
    shapeText(shape),
    differing,
    rounded(maxError, DIGITS),
    normText(relativeNorm),
    note,
  ];
}

/** `lone` counts the tensors of that state which only the first model has, and only the second. */
export function optimizerText(differing: number, paired: number, lone: [string, number][]): string {
  const parts = lone
    .filter(([, count]) => count > 0)
    .map(([title, count]) => `${plural(count, "tensor")} only in ${title}`);
  if (differing > 0)
    parts.unshift(
      `${differing} of ${plural(paired, "tensor")} ${differing === 1 ? "differs" : "differ"}`,
    );
  return `optimizer's state: ${parts.join(", ")}`;
}
