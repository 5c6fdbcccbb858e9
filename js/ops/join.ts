// Changes the shape of tensors, and joins them, as NumPy's functions of the same names do.
import { countOf, lengthOf, typedArrayName } from "../base/arrays.js";
import { type Checked, checkTensorObject, checkTensorTypes } from "../base/check.js";
import { TensorProtoError, unexpected } from "../base/errors.js";
import type { NumericArray, Tensor, TensorLike } from "../base/types.js";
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

/** The data of `other`, if that is all in which it differs from a numeric tensor. */
function dataIfAlike(other: unknown, like: Checked): NumericArray | undefined {
  const { dtype, shape, data } = checkTensorObject(other);
  if (dtype !== like.dtype.name || typedArrayName(data) !== like.dtype.array) return undefined;
  if (!Array.isArray(shape) || shape.length !== like.shape.length) return undefined;
  for (let axis = 0; axis < shape.length; axis++)
    if (shape[axis] !== like.shape[axis]) return undefined;
  const length = lengthOf(data as NumericArray);
  return length > 0 && length === lengthOf(like.data) ? (data as NumericArray) : undefined;
}

/** The tensors of a batch are all like the first, and so need not each be described to the C++. */
function alikeAfterFirst(tensors: unknown[]): NumericArray[] {
  if (!typedArrayName(checkTensorObject(tensors[0]).data)) return [];
  const first = checkTensorTypes(tensors[0]);
  const alike = new Array<NumericArray>(tensors.length - 1);
  for (let i = 0; i < alike.length; i++) {
    const data = dataIfAlike(tensors[i + 1], first);
    if (!data) return [];
    alike[i] = data;
  }
  return alike;
}

function join(how: "concat" | "stack", tensors: unknown, axis: unknown): Tensor {
  if (!Array.isArray(tensors)) unexpected("tensors as an array", tensors);
  if (tensors.length === 0)
    throw new TensorProtoError("INVALID_ARGUMENT", "expected at least one tensor, found none");
  const along = checkAxis(axis);
  const alike = alikeAfterFirst(tensors);
  return rearrange(alike.length > 0 ? [tensors[0]] : tensors, (parts) =>
    ops.call((wasm, host) => {
      const first = host.holdAll(alike, parts[0].dtype.type);
      return wasm.join(parts, first, alike.length, along, how === "stack");
    }),
  );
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
