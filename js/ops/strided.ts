import { checkInteger, checkList, checkShape } from "../base/check.js";
import { analysis } from "../wasm/analysis-module.js";
import { rearrange } from "../core/rearrange.js";
import type { Tensor } from "../base/types.js";

/** Copies a view of the vector `flat` into row-major order. Strides and offset count elements. */
export function gather(flat: Tensor, shape: unknown, strides: unknown, offset: unknown): Tensor {
  const sizes = checkShape(shape);
  const steps = checkList(strides, "strides", (stride) =>
    checkInteger(stride, "a stride", Number.MIN_SAFE_INTEGER),
  );
  const start = checkInteger(offset, "offset", Number.MIN_SAFE_INTEGER);
  return rearrange([flat], ([source]) =>
    analysis.callForTensor((wasm, host) => wasm.gather(host.hold(source), sizes, steps, start)),
  );
}
