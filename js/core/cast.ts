import type { DTypeRow } from "../base/arrays.js";
import { basics } from "../wasm/basics-module.js";
import { checkDType, checkTensorTypes } from "../base/check.js";
import type { NumericDType, Tensor } from "../base/types.js";

/**
 * Converts between numeric dtypes: floats round to nearest even, integers wrap, and fractions and
 * imaginary parts are dropped. A float outside an integer's range saturates. docs/dtypes.md lists
 * where this differs from `tf.cast`.
 */
export function cast<D extends NumericDType>(tensor: Tensor, dtype: D): Tensor<D> {
  const checked = checkTensorTypes(tensor);
  const { number } = checkDType(dtype);
  return basics.callForTensor((wasm, host) =>
    wasm.cast(host.hold(checked), number, false),
  ) as Tensor<D>;
}

/** Checks a tensor and converts it to `dtype`, refusing any change but the rounding of floats. */
export function exactly(source: unknown, dtype?: DTypeRow): Tensor {
  const checked = checkTensorTypes(source);
  if (dtype && dtype !== checked.dtype) {
    return basics.callForTensor((wasm, host) => wasm.cast(host.hold(checked), dtype.number, true));
  }
  basics.call((wasm, host) => wasm.validate(host.hold(checked)));
  const data = checked.dtype.kind === "string" ? checked.data : (source as Tensor).data;
  return { dtype: checked.dtype.name, shape: checked.shape, data } as Tensor;
}
