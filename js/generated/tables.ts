// @generated from src/**/*.def by `npm run build`. Do not edit.
export const DTYPES = {
  "float32": { number: 1, kind: "float", array: "Float32Array" },
  "float64": { number: 2, kind: "float", array: "Float64Array" },
  "int32": { number: 3, kind: "signed", array: "Int32Array" },
  "uint8": { number: 4, kind: "unsigned", array: "Uint8Array" },
  "int16": { number: 5, kind: "signed", array: "Int16Array" },
  "int8": { number: 6, kind: "signed", array: "Int8Array" },
  "string": { number: 7, kind: "string", array: null },
  "complex64": { number: 8, kind: "complex", array: "Float32Array" },
  "int64": { number: 9, kind: "signed", array: "BigInt64Array" },
  "bool": { number: 10, kind: "bool", array: "Uint8Array" },
  "qint8": { number: 11, kind: "signed", array: "Int8Array" },
  "quint8": { number: 12, kind: "unsigned", array: "Uint8Array" },
  "qint32": { number: 13, kind: "signed", array: "Int32Array" },
  "bfloat16": { number: 14, kind: "smallFloat", array: "Uint16Array" },
  "qint16": { number: 15, kind: "signed", array: "Int16Array" },
  "quint16": { number: 16, kind: "unsigned", array: "Uint16Array" },
  "uint16": { number: 17, kind: "unsigned", array: "Uint16Array" },
  "complex128": { number: 18, kind: "complex", array: "Float64Array" },
  "float16": { number: 19, kind: "smallFloat", array: "Uint16Array" },
  "resource": { number: 20, kind: "resource", array: null },
  "variant": { number: 21, kind: "variant", array: null },
  "uint32": { number: 22, kind: "unsigned", array: "Uint32Array" },
  "uint64": { number: 23, kind: "unsigned", array: "BigUint64Array" },
  "float8_e5m2": { number: 24, kind: "smallFloat", array: "Uint8Array" },
  "float8_e4m3fn": { number: 25, kind: "smallFloat", array: "Uint8Array" },
  "float8_e4m3fnuz": { number: 26, kind: "smallFloat", array: "Uint8Array" },
  "float8_e4m3b11fnuz": { number: 27, kind: "smallFloat", array: "Uint8Array" },
  "float8_e5m2fnuz": { number: 28, kind: "smallFloat", array: "Uint8Array" },
  "int4": { number: 29, kind: "signed", array: "Int8Array" },
  "uint4": { number: 30, kind: "unsigned", array: "Uint8Array" },
} as const;

export type ErrorCode =
  | "TRUNCATED"
  | "MALFORMED"
  | "WRONG_FORMAT"
  | "INVALID_DTYPE"
  | "DTYPE_MISMATCH"
  | "INVALID_SHAPE"
  | "SIZE_MISMATCH"
  | "INVALID_VALUE"
  | "INVALID_SLICE"
  | "DATA_LOSS"
  | "LIMIT_EXCEEDED"
  | "OUT_OF_MEMORY"
  | "INVALID_ARGUMENT"
  | "UNSUPPORTED"
  | "SIGNATURE_MISMATCH"
  | "CHECKSUM_MISMATCH"
  | "NOT_FOUND"
  | "IO_ERROR";
