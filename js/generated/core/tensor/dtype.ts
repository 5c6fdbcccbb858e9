// @generated from src/tensor/dtype.h by `npm run build`. Do not edit.
export const REF_OFFSET = 100;
