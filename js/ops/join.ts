// Changes the shape of tensors, and joins them, as NumPy's functions of the same names do.
import { countOf } from "../base/arrays.js";
import { TensorProtoError, unexpected } from "../base/errors.js";
import type { Tensor, TensorLike } from "../base/types.js";
import { exactly } from "../core/cast.js";
import { rearrange } from "../core/rearrange.js";
import { fitShape } from "../core/tensor.js";
import { ops } from "../wasm/ops-module.js";
import { checkAxis } from "./select.js";

/**
 * The same elements in another shape. The result shares `data` with `tensor`.
 *
 * @param shape One size may be -1, which stands for what is left.
 * @example
 * reshape(picture, [1, ...picture.shape]); // a batch of one
 */
export function reshape<T extends TensorLike>(
  tensor: T,
  shape: readonly number[],
): Tensor<T["dtype"]> {
  const { dtype, shape: before, data } = exactly(tensor);
  const count = countOf(before);
  const sizes = fitShape(shape, count);
  if (countOf(sizes) === count) return exactly({ dtype, shape: sizes, data }) as Tensor<T["dtype"]>;
  throw new TensorProtoError(
    "SIZE_MISMATCH",
    `expected a shape for ${count} elements, found [${sizes.join(", ")}]`,
  );
}

function join(how: "concat" | "stack", tensors: unknown, axis: unknown): Tensor {
  if (!Array.isArray(tensors)) unexpected("tensors as an array", tensors);
  if (tensors.length === 0)
    throw new TensorProtoError("INVALID_ARGUMENT", "expected at least one tensor, found none");
  const along = checkAxis(axis);
  return rearrange(tensors, (parts) => ops.call((wasm) => wasm[how](parts, along)));
}

/**
 * Joins tensors of one dtype along an axis that they have.
 *
 * @param axis A negative axis counts from the end.
 */
export function concat<T extends TensorLike>(tensors: readonly T[], axis = 0): Tensor<T["dtype"]> {
  return join("concat", tensors, axis) as Tensor<T["dtype"]>;
}

/**
 * Joins tensors of one dtype and shape along a new axis.
 *
 * @param axis The place of the new axis in the result. A negative one counts from the end.
 * @example
 * stack([first, second]); // a batch of two
 */
export function stack<T extends TensorLike>(tensors: readonly T[], axis = 0): Tensor<T["dtype"]> {
  return join("stack", tensors, axis) as Tensor<T["dtype"]>;
}
