// @generated from src/formats/hdf5/objects.h by `npm run build`. Do not edit.
export const OBJECT_KINDS = [
  "group",
  "dataset",
  "datatype",
] as const;
export type ObjectKind = (typeof OBJECT_KINDS)[number];
