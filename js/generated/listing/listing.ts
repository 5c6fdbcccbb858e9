// @generated from src/listing/listing.h by `npm run build`. Do not edit.
export const SOURCES = [
  "tensor",
  "record",
  "feature",
  "embedded",
  "simple_value",
  "histo",
  "image",
  "audio",
  "const",
  "default",
  "variable",
  "input",
  "output",
  "array",
  "hparam",
  "slice",
] as const;
export type Source = (typeof SOURCES)[number];

export const FORMS = [
  "proto",
  "string",
  "float",
  "hparam",
  "feature",
  "histogram",
  "image",
  "audio",
  "labels",
  "scores",
  "regressions",
] as const;
export type Form = (typeof FORMS)[number];

export const ROW = {
  source: 0,
  form: 1,
  dtype: 2,
  shape: 3,
  offset: 4,
  size: 5,
  error: 6,
  name: 7,
  function: 8,
  signature: 9,
  plugin: 10,
  record: 11,
  step: 12,
  wallTime: 13,
  index: 14,
  metaGraph: 15,
  shard: 16,
  checksum: 17,
} as const;
export const ROW_LENGTH = 18;
