// @generated from src/formats/hdf5/dataset.h by `npm run build`. Do not edit.
export const LAYOUTS = [
  "compact",
  "contiguous",
  "chunked",
  "unwritten",
] as const;
export type Layout = (typeof LAYOUTS)[number];

export const FILTERS = [
  "deflate",
  "shuffle",
  "fletcher32",
  "lzf",
] as const;
export type Filter = (typeof FILTERS)[number];
