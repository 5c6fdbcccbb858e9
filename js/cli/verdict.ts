// Whether two tensors are the same, and if not, how they differ.
import { isDeepStrictEqual } from "node:util";
import { compare, type Comparison, type Tensor, toArray, type Tolerance } from "../entry/index.js";
import { compareWithNorm, type NormedComparison } from "../ops/values.js";
import { plural, rounded, shapeText } from "../present/words.js";

export interface Verdict {
  status: "same" | "different" | "only-in-a" | "only-in-b" | "unreadable";
  reason?: string;
  comparison?: Comparison;
  /** The norm of the difference over that of the first tensor, for a model's weights. */
  relativeNorm?: number;
}

/** A longer string is not printed. */
const MAX_SHOWN_BYTES = 40;

/** Both values of tensors that have one each, with as many digits as it takes to tell them apart. */
function bothValues(tensors: Tensor[]): string | undefined {
  const isShort = ({ dtype, data }: Tensor): boolean =>
    dtype === "string" ? (data[0] as Uint8Array).length <= MAX_SHOWN_BYTES : !Array.isArray(data);
  if (!tensors.every(isShort)) return undefined;
  const values = tensors.map((tensor): unknown => toArray({ ...tensor, shape: [] }));
  const spell = (digits: number): string[] =>
    values.map((value) => {
      if (typeof value === "number") return rounded(value, digits);
      return typeof value === "bigint" ? String(value) : JSON.stringify(value);
    });
  return [6, 9, 17]
    .map(spell)
    .find(([a, b]) => a !== b)
    ?.join(" → ");
}

function valuesReason(comparison: Comparison, a: Tensor, b: Tensor): string {
  const { count, mismatches, firstMismatch, maxError, maxErrorAt, maxRelativeError } = comparison;
  if (count === 1) return bothValues([a, b]) ?? "the value differs";
  const counted = `${mismatches} of ${plural(count, "value")} ${mismatches === 1 ? "differs" : "differ"}, first at ${shapeText(firstMismatch)}`;
  if (Array.isArray(a.data)) return counted;
  const largest = `${counted}; largest error ${rounded(maxError)} at ${shapeText(maxErrorAt)}`;
  // An error against zero has no relative size.
  if (!Number.isFinite(maxRelativeError)) return largest;
  return `${largest}, largest relative error ${rounded(maxRelativeError)}`;
}

export interface Leniency extends Tolerance {
  /** Numbers are compared by value, whatever their dtypes. */
  anyDType: boolean;
}

export function judge(
  a: Tensor,
  b: Tensor,
  { anyDType, ...tolerance }: Leniency,
  measure: (a: Tensor, b: Tensor, tolerance: Tolerance) => Comparison = compare,
): Verdict {
  const reasons = [];
  const isNumeric = !Array.isArray(a.data) && !Array.isArray(b.data);
  let comparison: Comparison | undefined;
  if (a.dtype !== b.dtype && !(anyDType && isNumeric))
    reasons.push(`dtype ${a.dtype} against ${b.dtype}`);
  if (!isDeepStrictEqual(a.shape, b.shape)) {
    reasons.push(`shape ${shapeText(a.shape)} against ${shapeText(b.shape)}`);
  } else if (isNumeric || a.dtype === b.dtype) {
    comparison = measure(a, b, tolerance);
    if (comparison.mismatches > 0) reasons.push(valuesReason(comparison, a, b));
  }
  return {
    status: reasons.length > 0 ? "different" : "same",
    reason: reasons.join("; ") || undefined,
    comparison,
  };
}

/** A model's weights are also judged by how far each has moved as a whole. */
export function judgeWeights(a: Tensor, b: Tensor, leniency: Leniency): Verdict {
  const verdict = judge(a, b, leniency, compareWithNorm);
  if (!verdict.comparison) return verdict;
  const { relativeNorm, ...comparison } = verdict.comparison as NormedComparison;
  const hasMoved = comparison.mismatches > 0 && !Array.isArray(a.data);
  return { ...verdict, comparison, relativeNorm: hasMoved ? relativeNorm : undefined };
}
