// @generated from src/core/tensor/dtype.h by `npm run build`. Do not edit.
export const REF_OFFSET = 100;
