// Takes elements, slices and transpositions of tensors, as NumPy does.
import {
  checkData,
  checkDType,
  checkInteger,
  checkList,
  checkShape,
  checkSlice,
  checkTensorObject,
} from "../base/check.js";
import { unexpected } from "../base/errors.js";
import type { NumericArray, SliceLike, Tensor, TensorLike } from "../base/types.js";
import { rearrange } from "../core/rearrange.js";
import { type ElementOf, elementAt } from "../core/to-array.js";
import { ops } from "../wasm/ops-module.js";

const checkIndex = (index: unknown): number =>
  Number.isSafeInteger(index)
    ? (index as number)
    : unexpected("an integer as an index", index, "INVALID_SLICE");

/** Checks only that an axis is a small integer. The C++ knows the rank. */
export const checkAxis = (axis: unknown): number => checkInteger(axis, "an axis", -255, 255);

/**
 * One element of a tensor, as {@link toArray} would give it. So a float16 element is a number, not
 * its bits.
 *
 * @param index One number for each axis. A negative one counts from the end.
 * @example
 * at(tensor([[1, 2], [3, 4]]), [0, -1]); // 2
 */
export function at<T extends TensorLike>(
  tensor: T,
  index: readonly number[],
): ElementOf<T["dtype"]> {
  const given = checkTensorObject(tensor);
  const dtype = checkDType(given.dtype);
  const shape = checkShape(given.shape);
  // Of a list of strings or variants, only the element that is wanted is looked at.
  const isList = dtype.array === null && Array.isArray(given.data);
  const data = (isList ? given.data : checkData(dtype, given.data)) as NumericArray | unknown[];
  const indices = checkList(index, "an index", checkIndex);
  const position = ops.call((wasm) => wasm.position(dtype.number, shape, data.length, indices));
  return elementAt(dtype, data, position) as ElementOf<T["dtype"]>;
}

/**
 * Copies a part out of a tensor.
 *
 * @param part An index of the first axis, a string in NumPy's notation, or a TensorFlow slice.
 * @example
 * slice(batch, 0); // the first item, without the batch's axis
 * slice(picture, "[::2, ::2]"); // every second row and column
 * slice(picture, "[..., ::-1]"); // RGB to BGR
 */
export function slice<T extends TensorLike>(
  tensor: T,
  part: SliceLike | number,
): Tensor<T["dtype"]> {
  const checked = typeof part === "number" ? `[${checkIndex(part)}]` : checkSlice(part);
  return rearrange([tensor], ([whole]) => ops.call((wasm) => wasm.slice(whole, checked))) as Tensor<
    T["dtype"]
  >;
}

/**
 * Copies a tensor with its axes in another order, as `numpy.transpose` does.
 *
 * @param axes For each axis of the result, the axis of `tensor` that it is. By default the axes are
 *   reversed.
 * @example
 * transpose(picture, [2, 0, 1]); // from channels last to channels first
 */
export function transpose<T extends TensorLike>(
  tensor: T,
  axes?: readonly number[],
): Tensor<T["dtype"]> {
  // A number is what `list.map(transpose)` passes.
  const isDefault = axes === undefined || typeof axes === "number";
  const given = isDefault ? undefined : checkList(axes, "axes", checkAxis);
  return rearrange([tensor], ([whole]) => {
    const order = given ?? whole.shape.map((_, axis) => -1 - axis);
    return ops.call((wasm) => wasm.transpose(whole, order));
  }) as Tensor<T["dtype"]>;
}
