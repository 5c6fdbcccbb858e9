// @generated from src/listing/limits.h by `npm run build`. Do not edit.
export const MAX_SLICES = 16384;
