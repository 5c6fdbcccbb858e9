import { ARRAY_TYPE_NAMES } from "../generated/core/base/host.js";
import { DTYPES } from "../generated/tables.js";
import type { DType, NumericArray } from "./types.js";

export interface ArrayType {
  readonly name: string;
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): NumericArray;
  new (buffer: ArrayBufferLike, byteOffset?: number, length?: number): NumericArray;
}

const ARRAY_TYPES_BY_NAME = {
  uint8: Uint8Array,
  int8: Int8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  uint32: Uint32Array,
  int32: Int32Array,
  uint64: BigUint64Array,
  int64: BigInt64Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** The class for each number of the C++ ArrayType. */
export const ARRAY_TYPES: readonly ArrayType[] = ARRAY_TYPE_NAMES.map(
  (name) => ARRAY_TYPES_BY_NAME[name],
);

const SHIFTS = /* @__PURE__ */ Uint8Array.from(ARRAY_TYPES, (Type) =>
  Math.log2(Type.BYTES_PER_ELEMENT),
);

/** An entry of one of ARRAY_TYPES has 2 to this power of bytes. */
export const shiftOf = (type: number): number => SHIFTS[type] as number;

export { MAX_RANK } from "../generated/core/base/limits.js";
export const UINT8 = ARRAY_TYPE_NAMES.indexOf("uint8");
export const UINT32 = ARRAY_TYPE_NAMES.indexOf("uint32");
export const INT32 = ARRAY_TYPE_NAMES.indexOf("int32");
export const FLOAT64 = ARRAY_TYPE_NAMES.indexOf("float64");

/** A row of the dtype table. `dtypeInfo` gives the public form. */
export interface DTypeRow {
  name: DType;
  number: number;
  kind: (typeof DTYPES)[DType]["kind"];
  /** Null unless the dtype is numeric. */
  array: string | null;
  /** The typed field of TensorProto, in camel case. */
  field: string;
  bits: number;
  isQuantized: boolean;
  numpyKind: string | null;
  /** The index in ARRAY_TYPES, or -1. */
  type: number;
}

/** In the order of their numbers, which start at 1. */
export const DTYPE_LIST: readonly DTypeRow[] = Object.entries(DTYPES).map(([name, row]) => ({
  name: name as DType,
  ...row,
  type: ARRAY_TYPES.findIndex((type) => type.name === row.array),
}));

/**
 * A property that all typed arrays have. Reading it through its getter takes a third of the time once
 * the code has met several kinds of array, and no subclass can put code of its own in the way.
 */
function getterOf<Value>(key: PropertyKey): (this: unknown) => Value {
  const prototype = Object.getPrototypeOf(Int8Array.prototype) as object;
  return (Object.getOwnPropertyDescriptor(prototype, key) as { get: () => Value }).get;
}

const getName = /* @__PURE__ */ getterOf<string | undefined>(Symbol.toStringTag);
const getLength = /* @__PURE__ */ getterOf<number>("length");
const getByteLength = /* @__PURE__ */ getterOf<number>("byteLength");

export const lengthOf = (array: NumericArray | unknown[]): number =>
  Array.isArray(array) ? array.length : getLength.call(array);
export const byteLengthOf = (array: NumericArray): number => getByteLength.call(array);

/** The class name of a typed array from any realm; otherwise undefined. */
export function typedArrayName(value: unknown): string | undefined {
  const name = getName.call(value);
  return name === "Uint8ClampedArray" ? "Uint8Array" : name;
}

/** The number of elements in a shape. */
export function countOf(shape: readonly number[]): number {
  // The other sizes of an empty shape may multiply to infinity.
  return shape.includes(0) ? 0 : shape.reduce((count, size) => count * size, 1);
}

export const isSameShape = (a: readonly number[], b: readonly number[]): boolean =>
  a.length === b.length && a.every((size, axis) => size === b[axis]);
