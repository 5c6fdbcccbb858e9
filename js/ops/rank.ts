// Finds the largest values of a tensor.
import { checkInteger, checkTensorTypes } from "../base/check.js";
import { checkOptions, type OptionNames } from "../base/options.js";
import type { Tensor, TensorLike } from "../base/types.js";
import { ops } from "../wasm/ops-module.js";
import { checkAxis } from "./select.js";

/** The options of {@link argmax}. */
export interface ArgmaxOptions {
  /** The axis to search along, which the result lacks. The default, -1, is the last axis. */
  axis?: number;
}

const OPTIONS: OptionNames<ArgmaxOptions> = { axis: true };

/**
 * The index of the largest value along an axis, as `numpy.argmax` gives it. Of equal values the first
 * wins, and NaN counts as the largest. It compares values, so it is right for float16 too.
 *
 * @example
 * toArray(argmax(tensor([[1, 9, 3], [7, 2, 7]]))); // [1, 0]
 */
export function argmax(tensor: TensorLike, options?: ArgmaxOptions): Tensor<"int32"> {
  // In NumPy a number here is the axis. `list.map(argmax)` passes a number too, but also the list.
  // eslint-disable-next-line prefer-rest-params
  const isBareAxis = typeof options === "number" && !Array.isArray(arguments[2]);
  const { axis = -1 } = isBareAxis ? { axis: options } : checkOptions(options, OPTIONS);
  const [checked, along] = [checkTensorTypes(tensor), checkAxis(axis)];
  return ops.call((wasm) => wasm.argmax(checked, along)) as Tensor<"int32">;
}

/**
 * The `k` largest values along the last axis, largest first, and their indices, as `tf.math.top_k`
 * gives them. Of equal values the one with the lower index comes first, and NaN counts as the largest.
 *
 * @example
 * const { values, indices } = topK(tensor([0.1, 0.7, 0.2]), 2);
 * toArray(indices); // [1, 2]
 */
export function topK<T extends TensorLike>(
  tensor: T,
  k: number,
): {
  /** The values, in the dtype of `tensor`. */
  values: Tensor<T["dtype"]>;
  /** The index of each value along the last axis. */
  indices: Tensor<"int32">;
} {
  const [checked, count] = [checkTensorTypes(tensor), checkInteger(k, "k", 0)];
  return ops.call((wasm) => wasm.topK(checked, count)) as ReturnType<typeof topK<T>>;
}
