// @generated from src/**/*.def by `npm run build`. Do not edit.
export const DTYPES = {
  "float32": { number: 1, kind: "float", array: "Float32Array", field: "floatVal", bits: 32, isQuantized: false, numpyKind: "f" },
  "float64": { number: 2, kind: "float", array: "Float64Array", field: "doubleVal", bits: 64, isQuantized: false, numpyKind: "f" },
  "int32": { number: 3, kind: "signed", array: "Int32Array", field: "intVal", bits: 32, isQuantized: false, numpyKind: "i" },
  "uint8": { number: 4, kind: "unsigned", array: "Uint8Array", field: "intVal", bits: 8, isQuantized: false, numpyKind: "u" },
  "int16": { number: 5, kind: "signed", array: "Int16Array", field: "intVal", bits: 16, isQuantized: false, numpyKind: "i" },
  "int8": { number: 6, kind: "signed", array: "Int8Array", field: "intVal", bits: 8, isQuantized: false, numpyKind: "i" },
  "string": { number: 7, kind: "string", array: null, field: "stringVal", bits: 0, isQuantized: false, numpyKind: null },
  "complex64": { number: 8, kind: "complex", array: "Float32Array", field: "scomplexVal", bits: 64, isQuantized: false, numpyKind: "c" },
  "int64": { number: 9, kind: "signed", array: "BigInt64Array", field: "int64Val", bits: 64, isQuantized: false, numpyKind: "i" },
  "bool": { number: 10, kind: "bool", array: "Uint8Array", field: "boolVal", bits: 1, isQuantized: false, numpyKind: "b" },
  "qint8": { number: 11, kind: "signed", array: "Int8Array", field: "intVal", bits: 8, isQuantized: true, numpyKind: "i" },
  "quint8": { number: 12, kind: "unsigned", array: "Uint8Array", field: "intVal", bits: 8, isQuantized: true, numpyKind: "u" },
  "qint32": { number: 13, kind: "signed", array: "Int32Array", field: "intVal", bits: 32, isQuantized: true, numpyKind: "i" },
  "bfloat16": { number: 14, kind: "smallFloat", array: "Uint16Array", field: "halfVal", bits: 16, isQuantized: false, numpyKind: null },
  "qint16": { number: 15, kind: "signed", array: "Int16Array", field: "intVal", bits: 16, isQuantized: true, numpyKind: "i" },
  "quint16": { number: 16, kind: "unsigned", array: "Uint16Array", field: "intVal", bits: 16, isQuantized: true, numpyKind: "u" },
  "uint16": { number: 17, kind: "unsigned", array: "Uint16Array", field: "intVal", bits: 16, isQuantized: false, numpyKind: "u" },
  "complex128": { number: 18, kind: "complex", array: "Float64Array", field: "dcomplexVal", bits: 128, isQuantized: false, numpyKind: "c" },
  "float16": { number: 19, kind: "smallFloat", array: "Uint16Array", field: "halfVal", bits: 16, isQuantized: false, numpyKind: "f" },
  "resource": { number: 20, kind: "resource", array: null, field: "resourceHandleVal", bits: 0, isQuantized: false, numpyKind: null },
  "variant": { number: 21, kind: "variant", array: null, field: "variantVal", bits: 0, isQuantized: false, numpyKind: null },
  "uint32": { number: 22, kind: "unsigned", array: "Uint32Array", field: "uint32Val", bits: 32, isQuantized: false, numpyKind: "u" },
  "uint64": { number: 23, kind: "unsigned", array: "BigUint64Array", field: "uint64Val", bits: 64, isQuantized: false, numpyKind: "u" },
  "float8_e5m2": { number: 24, kind: "smallFloat", array: "Uint8Array", field: "float8Val", bits: 8, isQuantized: false, numpyKind: null },
  "float8_e4m3fn": { number: 25, kind: "smallFloat", array: "Uint8Array", field: "float8Val", bits: 8, isQuantized: false, numpyKind: null },
  "float8_e4m3fnuz": { number: 26, kind: "smallFloat", array: "Uint8Array", field: "float8Val", bits: 8, isQuantized: false, numpyKind: null },
  "float8_e4m3b11fnuz": { number: 27, kind: "smallFloat", array: "Uint8Array", field: "float8Val", bits: 8, isQuantized: false, numpyKind: null },
  "float8_e5m2fnuz": { number: 28, kind: "smallFloat", array: "Uint8Array", field: "float8Val", bits: 8, isQuantized: false, numpyKind: null },
  "int4": { number: 29, kind: "signed", array: "Int8Array", field: "intVal", bits: 4, isQuantized: false, numpyKind: "i" },
  "uint4": { number: 30, kind: "unsigned", array: "Uint8Array", field: "intVal", bits: 4, isQuantized: false, numpyKind: "u" },
  "int2": { number: 31, kind: "signed", array: "Int8Array", field: "intVal", bits: 2, isQuantized: false, numpyKind: "i" },
  "uint2": { number: 32, kind: "unsigned", array: "Uint8Array", field: "intVal", bits: 2, isQuantized: false, numpyKind: "u" },
  "float4_e2m1fn": { number: 33, kind: "smallFloat", array: "Uint8Array", field: "float8Val", bits: 4, isQuantized: false, numpyKind: null },
} as const;

/** What went wrong. docs/errors.md explains each code. */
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
  | "IO_ERROR"
  | "INTERNAL";
