// @generated from src/formats/example/column.h by `npm run build`. Do not edit.
export const FORMS = [
  "fixed",
  "padded",
  "ragged",
] as const;
export type Form = (typeof FORMS)[number];

export const ENCODINGS = [
  "list",
  "raw",
  "tensor",
] as const;
export type Encoding = (typeof ENCODINGS)[number];

export const COLUMN_ARRAYS = {
  data: 0,
  offsets: 1,
  rowSplits: 2,
  missing: 3,
  stepSplits: 4,
  steps: 5,
} as const;
export const COLUMN_ARRAYS_LENGTH = 6;
