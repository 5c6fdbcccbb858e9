// @generated from src/bindings/bridge/embind.h by `npm run build`. Do not edit.
export const RESULT_KINDS = [
  "number",
  "unsigned",
  "boolean",
  "value",
] as const;
export type ResultKind = (typeof RESULT_KINDS)[number];
