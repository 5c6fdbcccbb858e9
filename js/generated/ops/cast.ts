// @generated from src/ops/cast.h by `npm run build`. Do not edit.
export const OVERFLOWS = [
  "allow",
  "refuse",
  "keep_integers",
] as const;
export type Overflow = (typeof OVERFLOWS)[number];
