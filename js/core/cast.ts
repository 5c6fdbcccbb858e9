import type { DTypeRow } from "../base/arrays.js";
import { type Checked, checkDType, checkTensorTypes } from "../base/check.js";
import type { NumericDType, Tensor, TensorLike } from "../base/types.js";
import { type Overflow, OVERFLOWS } from "../generated/ops/cast.js";
import { ops } from "../wasm/ops-module.js";

/**
 * Converts a tensor to `dtype`. A float64 source may have a plain array of numbers as its data.
 * src/ops/cast.h says what each kind of `overflow` allows.
 */
export function convert(source: Checked, dtype: DTypeRow, overflow: Overflow): Tensor {
  const { shape, data } = source;
  if (dtype.name === "float64" && source.dtype === dtype && Array.isArray(data))
    return exactly({ dtype: dtype.name, shape, data: new Float64Array(data as number[]) });
  const mode = OVERFLOWS.indexOf(overflow);
  return ops.call((wasm) => wasm.cast(source, dtype.number, mode));
}

/**
 * Converts a tensor to another numeric dtype. Floats round to the nearest value, integers wrap, and
 * fractions and imaginary parts are dropped. A float outside an integer's range becomes the nearest
 * integer that the dtype has, and NaN becomes 0.
 *
 * @example
 * cast(tensor([0.1, 2]), "float16");
 */
export function cast<D extends NumericDType>(tensor: TensorLike, dtype: D): Tensor<D> {
  return convert(checkTensorTypes(tensor), checkDType(dtype), "allow") as Tensor<D>;
}

/** Applies the rules for tensors, such as that the data has as many elements as the shape. */
export function validate(checked: Checked): void {
  ops.call((wasm) => wasm.validate(checked));
}

/** Checks a tensor and converts it to `dtype`, refusing any change but the rounding of floats. */
export function exactly(source: unknown, dtype?: DTypeRow): Tensor {
  const checked = checkTensorTypes(source);
  if (dtype && dtype !== checked.dtype) return convert(checked, dtype, "refuse");
  validate(checked);
  const isOfObjects = checked.dtype.kind === "variant" || checked.dtype.kind === "resource";
  const data = isOfObjects ? (source as Tensor).data : checked.data;
  return { dtype: checked.dtype.name, shape: checked.shape, data } as Tensor;
}
