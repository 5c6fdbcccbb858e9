// Whether two tensors are the same, and if not, how they differ.
import { isDeepStrictEqual } from "node:util";
import { compare, type Comparison, type Tensor, type Tolerance } from "../entry/index.js";
import { plural, rounded, shapeText } from "../present/words.js";

export interface Verdict {
  status: "same" | "different" | "only-in-a" | "only-in-b" | "unreadable";
  reason?: string;
  comparison?: Comparison;
}

function valuesReason(comparison: Comparison, isNumeric: boolean): string {
  const { count, mismatches, firstMismatch, maxError, maxErrorAt, maxRelativeError } = comparison;
  const counted = `${mismatches} of ${plural(count, "value")} ${mismatches === 1 ? "differs" : "differ"}, first at ${shapeText(firstMismatch)}`;
  if (!isNumeric) return counted;
  return `${counted}; largest error ${rounded(maxError)} at ${shapeText(maxErrorAt)}, largest relative error ${rounded(maxRelativeError)}`;
}

export interface Leniency extends Tolerance {
  /** Numbers are compared by value, whatever their dtypes. */
  anyDType: boolean;
}

export function judge(a: Tensor, b: Tensor, { anyDType, ...tolerance }: Leniency): Verdict {
  const reasons = [];
  const isNumeric = !Array.isArray(a.data) && !Array.isArray(b.data);
  let comparison: Comparison | undefined;
  if (a.dtype !== b.dtype && !(anyDType && isNumeric))
    reasons.push(`dtype ${a.dtype} against ${b.dtype}`);
  if (!isDeepStrictEqual(a.shape, b.shape)) {
    reasons.push(`shape ${shapeText(a.shape)} against ${shapeText(b.shape)}`);
  } else if (isNumeric || a.dtype === b.dtype) {
    comparison = compare(a, b, tolerance);
    if (comparison.mismatches > 0) reasons.push(valuesReason(comparison, isNumeric));
  }
  return {
    status: reasons.length > 0 ? "different" : "same",
    reason: reasons.join("; ") || undefined,
    comparison,
  };
}
