// @generated from src/formats/jsonl/lines.h by `npm run build`. Do not edit.
export const GROUNDS = [
  "guessed",
  "written",
  "stated",
] as const;
export type Ground = (typeof GROUNDS)[number];
