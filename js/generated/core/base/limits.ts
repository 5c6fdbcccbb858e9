// @generated from src/core/base/limits.h by `npm run build`. Do not edit.
export const MAX_RANK = 254;

export const MAX_NESTING = 100;
