// @generated from src/core/base/host.h by `npm run build`. Do not edit.
export const ARRAY_TYPE_NAMES = [
  "uint8",
  "int8",
  "uint16",
  "int16",
  "uint32",
  "int32",
  "uint64",
  "int64",
  "float32",
  "float64",
] as const;
export type ArrayType = (typeof ARRAY_TYPE_NAMES)[number];

export const NO_HANDLE = -1;
