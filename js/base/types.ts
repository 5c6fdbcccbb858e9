import type { DTYPES } from "../generated/tables.js";

/** TensorFlow's Python name of an element type. */
export type DType = keyof typeof DTYPES;
export type NumericDType = Exclude<DType, "string" | "variant" | "resource">;

/** A dtype as a signature, list or handle states it: `null` for none, a number if it is unknown. */
export type StatedDType = DType | `${DType}_ref` | number | null;

/** `null` is an unknown size or, as the whole shape, an unknown rank. */
export type PartialShape = (number | null)[] | null;

/** Any buffer, or a view of one at any offset. */
export type Bytes = ArrayBufferLike | ArrayBufferView;

interface ArraysByName {
  Uint8Array: Uint8Array;
  Int8Array: Int8Array;
  Uint16Array: Uint16Array;
  Int16Array: Int16Array;
  Uint32Array: Uint32Array;
  Int32Array: Int32Array;
  BigUint64Array: BigUint64Array;
  BigInt64Array: BigInt64Array;
  Float32Array: Float32Array;
  Float64Array: Float64Array;
}

export type NumericArray = ArraysByName[keyof ArraysByName];

/**
 * A `Uint8Array` that says nothing of its kind of buffer. Any can be given for it, and it can be given
 * to `Blob` or `fetch`, which do not take one that may be shared.
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any, @typescript-eslint/no-empty-object-type
export interface StringBytes extends Uint8Array<any> {}

/** The dtypes whose `data` is this kind of array. */
export type DTypesOf<A> = { [D in NumericDType]: A extends DataOf<D> ? D : never }[NumericDType];

/** The type of `data` for a dtype. */
export type DataOf<D extends DType> = D extends NumericDType
  ? ArraysByName[(typeof DTYPES)[D]["array"]]
  : D extends "string"
    ? StringBytes[]
    : D extends "variant"
      ? Variant[]
      : ResourceHandle[];

/** A plain object. Testing `dtype` narrows `data`, which is in row-major order. */
export type Tensor<D extends DType = DType> = D extends DType
  ? { dtype: D; shape: number[]; data: DataOf<D>; warnings?: Warning[] }
  : never;

/**
 * The elements of a string tensor without an object for each, as in Arrow: element `i` is `bytes`
 * from `offsets[i]` to `offsets[i + 1]`.
 */
export interface PackedStrings {
  shape: number[];
  bytes: Uint8Array;
  /** One more than there are elements. */
  offsets: Int32Array;
  warnings?: Warning[];
}

/** Stored values that TensorFlow's reader drops or changes without saying so. */
export interface Warning {
  code: "TOO_MANY_VALUES" | "IGNORED_FIELD" | "OUT_OF_RANGE" | "UNPAIRED_VALUE" | "DROPPED_TENSOR";
  message: string;
  offset: number;
}

/** An element of a variant tensor, as stored. `unpackVariant` reads the known types. */
export interface Variant {
  typeName: string;
  metadata: Uint8Array;
  tensors: Tensor[];
}

export interface ResourceHandle {
  device: string;
  container: string;
  name: string;
  hashCode: bigint;
  maybeTypeName: string;
  dtypesAndShapes: { dtype: StatedDType; shape: PartialShape }[];
}

/** One extent for each axis. A `length` of `null` is the whole axis. */
export type Slice = { start: number; length: number | null }[];

/** A slice, its spec string, such as `"0,10:-"`, or NumPy's notation, such as `"[0:10, ..., -1]"`. */
export type SliceLike = Readonly<Slice> | string;
