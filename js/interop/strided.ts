import { checkInteger, checkList, checkShape, checkTensorTypes } from "../runtime/check.js";
import { callForTensor } from "../runtime/analysis-module.js";
import type { Tensor } from "../types.js";

/** Copies a view of the vector `flat` into row-major order. Strides and offset count elements. */
export function gather(flat: Tensor, shape: unknown, strides: unknown, offset: unknown): Tensor {
  const source = checkTensorTypes(flat);
  const sizes = checkShape(shape);
  const steps = checkList(strides, "strides", (stride) =>
    checkInteger(stride, "a stride", Number.MIN_SAFE_INTEGER),
  );
  const start = checkInteger(offset, "offset", Number.MIN_SAFE_INTEGER);
  return callForTensor((wasm, host) => wasm.gather(host.hold(source), sizes, steps, start));
}
