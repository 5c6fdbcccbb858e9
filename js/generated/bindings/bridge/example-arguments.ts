// @generated from src/bindings/bridge/example_arguments.h by `npm run build`. Do not edit.
import { HOST_ARRAY, Layout } from "../../../records/arguments.js";
import type { NumericArray } from "../../../base/types.js";
export interface SentFeatureSpec {
  name?: Uint8Array;
  dtype: number;
  form: number;
  encoding: number;
  shape?: Float64Array;
  fallback?: readonly NumericArray[];
  padding?: Uint8Array;
  isViewed: number;
}
export const SENT_FEATURE_SPEC = /* @__PURE__ */ new Layout<SentFeatureSpec>((out, value) => {
  out.array(value.name);
  out.number(value.dtype);
  out.number(value.form);
  out.number(value.encoding);
  out.array(value.shape);
  out.list(HOST_ARRAY, value.fallback);
  out.array(value.padding);
  out.number(value.isViewed);
});

export interface SentSchema {
  features?: readonly SentFeatureSpec[];
  featureLists?: readonly SentFeatureSpec[];
}
export const SENT_SCHEMA = /* @__PURE__ */ new Layout<SentSchema>((out, value) => {
  out.list(SENT_FEATURE_SPEC, value.features);
  out.list(SENT_FEATURE_SPEC, value.featureLists);
});

export interface SentValues {
  name?: Uint8Array;
  dtype: number;
  data?: NumericArray;
  offsets?: Int32Array;
  strings?: readonly NumericArray[];
  rowSplits?: Int32Array;
  stride: number;
  presences?: Uint8Array;
}
export const SENT_VALUES = /* @__PURE__ */ new Layout<SentValues>((out, value) => {
  out.array(value.name);
  out.number(value.dtype);
  out.array(value.data);
  out.array(value.offsets);
  out.list(HOST_ARRAY, value.strings);
  out.array(value.rowSplits);
  out.number(value.stride);
  out.array(value.presences);
});

export interface SentSequence {
  name?: Uint8Array;
  steps?: readonly SentValues[];
}
export const SENT_SEQUENCE = /* @__PURE__ */ new Layout<SentSequence>((out, value) => {
  out.array(value.name);
  out.list(SENT_VALUES, value.steps);
});

export interface SentColumns {
  features?: readonly SentValues[];
  featureLists?: readonly SentSequence[];
}
export const SENT_COLUMNS = /* @__PURE__ */ new Layout<SentColumns>((out, value) => {
  out.list(SENT_VALUES, value.features);
  out.list(SENT_SEQUENCE, value.featureLists);
});
