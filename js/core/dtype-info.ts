import { ARRAY_TYPES, type DTypeRow } from "../base/arrays.js";
import { checkDType } from "../base/check.js";
import type { DType, NumericArray } from "../base/types.js";

/** The traits of a dtype. */
export interface DTypeInfo {
  /** The dtype itself. */
  readonly name: DType;
  /** Its value in TensorFlow's DataType enum. */
  readonly number: number;
  /** The kind of value that an element is. */
  readonly kind:
    "bool" | "signed" | "unsigned" | "float" | "complex" | "string" | "resource" | "variant";
  /** The bits that a value has: 1 for bool, 4 for int4, 64 for complex64, 0 unless it is numeric. */
  readonly bits: number;
  /** The bytes that an element takes in `data`; `null` unless it is numeric. */
  readonly bytesPerElement: number | null;
  /** The class of `data`; `null` unless it is numeric. */
  readonly arrayType: NumericArrayType | null;
  /** Whether `data` is a typed array, as it is for bool. */
  readonly isNumeric: boolean;
  /** Whether it is one of the dtypes whose names start with `q`. */
  readonly isQuantized: boolean;
  /** Whether it is a float of 16 bits or fewer, whose `data` holds bits rather than numbers. */
  readonly isSmallFloat: boolean;
  /** The NumPy type that holds its values as they lie in `data`, such as `"<f4"`, or `null`. */
  readonly numpy: string | null;
}

/** The class of a typed array, such as `Float32Array`. */
export interface NumericArrayType {
  readonly name: string;
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): NumericArray;
  new (buffer: ArrayBufferLike, byteOffset?: number, length?: number): NumericArray;
}

const known = /* @__PURE__ */ new Map<DTypeRow, DTypeInfo>();

function describeRow({
  name,
  number,
  kind,
  bits,
  type,
  isQuantized,
  numpyKind,
}: DTypeRow): DTypeInfo {
  const bytes = Math.ceil(bits / 8);
  const byteOrder = bytes === 1 ? "|" : "<";
  return Object.freeze({
    name,
    number,
    kind: kind === "smallFloat" ? "float" : kind,
    bits,
    bytesPerElement: bytes === 0 ? null : bytes,
    arrayType: ARRAY_TYPES[type] ?? null,
    isNumeric: bytes !== 0,
    isQuantized,
    isSmallFloat: kind === "smallFloat",
    numpy: numpyKind && `${byteOrder}${numpyKind}${bytes}`,
  });
}

/** The traits of a dtype, from the table that the codec itself uses. */
export function dtypeInfo(dtype: DType): DTypeInfo {
  const row = checkDType(dtype);
  const info = known.get(row) ?? describeRow(row);
  known.set(row, info);
  return info;
}
