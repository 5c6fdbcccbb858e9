// @generated from src/formats/example/fields.h by `npm run build`. Do not edit.
export const LIST_KINDS = [
  "none",
  "bytes",
  "float",
  "int64",
] as const;
export type ListKind = (typeof LIST_KINDS)[number];
