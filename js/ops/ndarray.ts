// The `ndarray` package's views. They are read and made by their fields, without importing it.
import { checkDType, checkInteger, checkList, checkObject, checkShape } from "../base/check.js";
import { unexpected } from "../base/errors.js";
import type {
  DataOf,
  DType,
  NumericArray,
  NumericDType,
  SmallFloatDType,
  Tensor,
  TensorLike,
} from "../base/types.js";
import { cast, exactly } from "../core/cast.js";
import { rearrange } from "../core/rearrange.js";
import { type OwnDType, tensor, type TensorValues } from "../core/tensor.js";
import { ops } from "../wasm/ops-module.js";

/** The fields of a view of the `ndarray` package. */
export interface NdarrayFields<Data = NumericArray> {
  /** The array that is viewed. */
  data: Data;
  /** The size of each axis. */
  shape: number[];
  /** For each axis, the elements of `data` from one index to the next. */
  stride: number[];
  /** The place in `data` of the first element. */
  offset: number;
}

/** The array in which {@link toNdarray} gives a dtype's values. */
type ValuesOf<D extends DType> = D extends SmallFloatDType
  ? DataOf<"float32">
  : DataOf<D & NumericDType>;

const checkDistance = (distance: unknown): number =>
  checkInteger(distance, "a stride or an offset", Number.MIN_SAFE_INTEGER);

/** Copies any view, transposed or reversed, into a tensor. A plain array of numbers is float64. */
export function fromNdarray<Data>(
  array: NdarrayFields<Data>,
): Tensor<Data extends NumericArray | Uint8ClampedArray ? OwnDType<Data> : DType>;
export function fromNdarray(array: NdarrayFields<unknown>): Tensor {
  const { data, shape, stride, offset } = checkObject(array, "an ndarray");
  if (!Array.isArray(data) && !ArrayBuffer.isView(data))
    unexpected("an ndarray over an array or a typed array", data);
  const isPlainNumbers = Array.isArray(data) && typeof (data[0] ?? 0) === "number";
  const flat = tensor(data as TensorValues, { dtype: isPlainNumbers ? "float64" : undefined });
  const [sizes, strides] = [checkShape(shape), checkList(stride, "strides", checkDistance)];
  const first = checkDistance(offset);
  return rearrange([flat], ([source]) =>
    ops.call((wasm) => wasm.gather(source, sizes, strides, first)),
  );
}

/**
 * The arguments of `ndarray(data, shape, stride, offset)`, sharing the tensor's data. Floats of 16
 * bits or fewer are widened to float32, and the parts of complex numbers become a last axis of 2.
 */
export function toNdarray<T extends TensorLike>(source: T): NdarrayFields<ValuesOf<T["dtype"]>> {
  const checked = exactly(source);
  const { kind, array } = checkDType(checked.dtype);
  if (array === null) unexpected("a numeric tensor", checked.dtype, "UNSUPPORTED");
  const { data } = kind === "smallFloat" ? cast(checked, "float32") : checked;
  const shape = kind === "complex" ? [...checked.shape, 2] : checked.shape;
  const stride = shape.map((_, axis) =>
    shape.slice(axis + 1).reduce((product, size) => product * size, 1),
  );
  return { data: data as ValuesOf<T["dtype"]>, shape, stride, offset: 0 };
}
