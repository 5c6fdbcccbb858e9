// The `ndarray` package's views. They are read and made by their fields, without importing it.
import { cast, exactly } from "../core/cast.js";
import { unexpected } from "../base/errors.js";
import { checkDType, checkObject } from "../base/check.js";
import { tensor, type TensorValues } from "../core/tensor.js";
import type { NumericArray, Tensor } from "../base/types.js";
import { gather } from "./strided.js";

export interface NdarrayFields<Data = NumericArray> {
  data: Data;
  shape: number[];
  stride: number[];
  offset: number;
}

/** Copies any view, transposed or reversed, into a tensor. A plain array of numbers is float64. */
export function fromNdarray(array: NdarrayFields<unknown>): Tensor {
  const { data, shape, stride, offset } = checkObject(array, "an ndarray");
  if (!Array.isArray(data) && !ArrayBuffer.isView(data))
    unexpected("an ndarray over an array or a typed array", data);
  const isPlainNumbers = Array.isArray(data) && typeof (data[0] ?? 0) === "number";
  return gather(
    tensor(data as TensorValues, isPlainNumbers ? { dtype: "float64" } : {}),
    shape,
    stride,
    offset,
  );
}

/**
 * The arguments of `ndarray(data, shape, stride, offset)`, sharing the tensor's data. Small floats
 * are widened to float32, and complex parts become a last axis of 2.
 */
export function toNdarray(source: Tensor): NdarrayFields {
  const checked = exactly(source);
  const { kind, array } = checkDType(checked.dtype);
  if (array === null) unexpected("a numeric tensor", checked.dtype, "UNSUPPORTED");
  const { data } = kind === "smallFloat" ? cast(checked, "float32") : checked;
  const shape = kind === "complex" ? [...checked.shape, 2] : checked.shape;
  const stride = shape.map((_, axis) =>
    shape.slice(axis + 1).reduce((product, size) => product * size, 1),
  );
  return { data: data as NumericArray, shape, stride, offset: 0 };
}
