import type { DTYPES } from "../generated/tables.js";

/** TensorFlow's Python name of an element type. */
export type DType = Extract<keyof typeof DTYPES, string>; // Without Extract, editors list every name.
/** The dtypes whose `data` is a typed array. */
export type NumericDType = Exclude<DType, "string" | "variant" | "resource">;

/** The floats of 16 bits or fewer, whose `data` holds their bits. */
export type SmallFloatDType = {
  [D in DType]: (typeof DTYPES)[D]["kind"] extends "smallFloat" ? D : never;
}[DType];

/** A dtype as a signature, list or handle states it: `null` for none, a number if it is unknown. */
export type StatedDType = DType | `${DType}_ref` | number | null;

/** `null` is an unknown size or, as the whole shape, an unknown rank. */
export type PartialShape = (number | null)[] | null;

/** Any buffer, or a view of one at any offset. */
export type Bytes = ArrayBufferLike | ArrayBufferView;

/**
 * An array's buffer may be of any kind. So every array can be given as `data`, and `data` can be given
 * to `Blob` or `fetch`, whose types refuse a buffer that might be shared.
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
type AnyBuffer = any;

interface ArraysByName {
  Uint8Array: Uint8Array<AnyBuffer>;
  Int8Array: Int8Array<AnyBuffer>;
  Uint16Array: Uint16Array<AnyBuffer>;
  Int16Array: Int16Array<AnyBuffer>;
  Uint32Array: Uint32Array<AnyBuffer>;
  Int32Array: Int32Array<AnyBuffer>;
  BigUint64Array: BigUint64Array<AnyBuffer>;
  BigInt64Array: BigInt64Array<AnyBuffer>;
  Float32Array: Float32Array<AnyBuffer>;
  Float64Array: Float64Array<AnyBuffer>;
}

/** Any typed array that a tensor can have as its `data`. */
export type NumericArray = ArraysByName[keyof ArraysByName];

/** The bytes of one element of a string tensor. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- Linters would see the `any` of an alias.
export interface StringBytes extends Uint8Array<AnyBuffer> {}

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

/**
 * A tensor is a plain `{ dtype, shape, data }`, where `data` has the elements in row-major order.
 * Testing `dtype` narrows the type of `data`. A decoded tensor also has `warnings` if any stored value
 * was dropped or changed.
 *
 * @example
 * const t = decode(bytes);
 * if (t.dtype === "float32") t.data; // Float32Array
 */
export type Tensor<D extends DType = DType> = D extends DType
  ? {
      /** The type of the elements. */
      dtype: D;
      /** The size of each axis. A scalar has none. */
      shape: number[];
      /** The elements in row-major order. */
      data: DataOf<D>;
      /** Present if decoding dropped or changed stored values, as TensorFlow does without saying so. */
      warnings?: Warning[];
    }
  : never;

/**
 * What a function takes as a tensor. Every {@link Tensor} is one, and so is the output of another
 * library, whose shape may be readonly and whose type need not tie `data` to `dtype`.
 *
 * @example
 * argmax({ dtype: output.type, shape: output.dims, data: output.data }); // from ONNX Runtime
 */
export interface TensorLike<D extends DType = DType> {
  /** The type of the elements. */
  readonly dtype: D;
  /** The size of each axis. */
  readonly shape: readonly number[];
  /** The dtype's own kind of array, which is checked when the program runs. Strings may be text. */
  readonly data:
    | (ArrayBufferView & { readonly length: number })
    | readonly (string | Uint8Array)[]
    | readonly Variant[]
    | readonly ResourceHandle[];
  /** This is ignored. */
  readonly warnings?: readonly Warning[];
}

/** A complex number, as `tensor` takes it and `toArray` gives it. */
export interface Complex {
  /** The real part. */
  re: number;
  /** The imaginary part. */
  im: number;
}

/**
 * The elements of a string tensor without an object for each, as in Arrow: element `i` is `bytes`
 * from `offsets[i]` to `offsets[i + 1]`.
 */
export interface PackedStrings {
  /** The size of each axis. */
  shape: number[];
  /** The bytes of all the elements, one after another. */
  bytes: StringBytes;
  /** Where each element starts, and then where the last one ends. */
  offsets: Int32Array;
  /** Present if decoding dropped stored values. */
  warnings?: Warning[];
}

/** Stored values that TensorFlow's reader drops or changes without saying so. */
export interface Warning {
  /** What happened. The code is stable from one release to the next. */
  code: "TOO_MANY_VALUES" | "IGNORED_FIELD" | "OUT_OF_RANGE" | "UNPAIRED_VALUE" | "DROPPED_TENSOR";
  /** The same in words. */
  message: string;
  /** The offset in the message of the field concerned. */
  offset: number;
}

/** An element of a variant tensor, as stored. {@link unpackVariant} reads the known types. */
export interface Variant {
  /** The name of the C++ type, such as `"tensorflow::TensorList"`. */
  typeName: string;
  /** Bytes whose meaning depends on the type. */
  metadata: Uint8Array;
  /** The tensors that the element holds. */
  tensors: Tensor[];
}

/** An element of a resource tensor. It names a variable or a table, and does not hold its values. */
export interface ResourceHandle {
  /** The device on which the resource lives. */
  device: string;
  /** The container that holds it on that device. */
  container: string;
  /** Its name in that container. */
  name: string;
  /** A hash of its C++ type. */
  hashCode: bigint;
  /** The name of that type, if it is known. */
  maybeTypeName: string;
  /** The dtype and shape of each tensor that the resource holds. */
  dtypesAndShapes: { dtype: StatedDType; shape: PartialShape }[];
}

/** A box within a tensor, as one extent for each axis. A `length` of `null` is the whole axis. */
export type Slice = { start: number; length: number | null }[];

/** A slice, its spec string, such as `"0,10:-"`, or NumPy's notation, such as `"[0:10, ..., -1]"`. */
export type SliceLike = Readonly<Slice> | string;
