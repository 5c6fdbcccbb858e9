import { DTYPES } from "../generated/tables.js";
import type { DType, NumericArray } from "../types.js";

export interface ArrayType {
  readonly name: string;
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): NumericArray;
  new (buffer: ArrayBufferLike, byteOffset?: number, length?: number): NumericArray;
}

/** In the order of ArrayType in src/base/host.h. */
export const ARRAY_TYPES = [
  Uint8Array,
  Int8Array,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  BigUint64Array,
  BigInt64Array,
  Float32Array,
  Float64Array,
] as readonly ArrayType[];

export const MAX_RANK = 254;
export const UINT8 = 0;
export const UINT32 = 4;
export const FLOAT64 = 9;

export interface DTypeInfo {
  name: DType;
  number: number;
  kind: (typeof DTYPES)[DType]["kind"];
  /** Null unless the dtype is numeric. */
  array: string | null;
  /** The index in ARRAY_TYPES, or -1. */
  type: number;
}

/** In the order of their numbers, which start at 1. */
export const DTYPE_LIST: readonly DTypeInfo[] = Object.entries(DTYPES).map(([name, row]) => ({
  name: name as DType,
  ...row,
  type: ARRAY_TYPES.findIndex((type) => type.name === row.array),
}));

/** The class name of a typed array from any realm; otherwise undefined. */
export function typedArrayName(value: unknown): string | undefined {
  if (!ArrayBuffer.isView(value)) return undefined;
  const name = (value as NumericArray)[Symbol.toStringTag] as string;
  return name === "Uint8ClampedArray" ? "Uint8Array" : name === "DataView" ? undefined : name;
}
