// @generated from src/core/tensor/encode.h by `npm run build`. Do not edit.
export const STORAGES = [
  "auto",
  "content",
  "fields",
  "compact",
] as const;
export type Storage = (typeof STORAGES)[number];
