// @generated from src/formats/example/decode.h by `npm run build`. Do not edit.
export const DECODED_FEATURE = {
  keyOffset: 0,
  keySize: 1,
  kind: 2,
  data: 3,
  offsets: 4,
  steps: 5,
} as const;
export const DECODED_FEATURE_LENGTH = 6;
