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
