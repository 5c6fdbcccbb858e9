// How far a weight has moved as a whole, which one large error among millions does not show.
import { checkTensorTypes } from "../base/check.js";
import type { Tensor } from "../base/types.js";
import { analysis } from "../wasm/analysis-module.js";

/**
 * The Euclidean norm of `after - before` over that of `before`, for numeric tensors of one shape. It is
 * Infinity if `before` is all zeros, and NaN if a value that differs is not finite.
 */
export function relativeErrorNorm(before: Tensor, after: Tensor): number {
  const [reference, moved] = [checkTensorTypes(before), checkTensorTypes(after)];
  return analysis.call((wasm, host) =>
    wasm.relativeErrorNorm(host.hold(moved), host.hold(reference)),
  );
}
