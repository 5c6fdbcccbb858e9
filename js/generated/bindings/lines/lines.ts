// @generated from src/bindings/lines/lines.h by `npm run build`. Do not edit.
import { Layout } from "../../../records/arguments.js";
import type { NumericArray } from "../../../base/types.js";
export interface SentLineFeature {
  name?: Uint8Array;
  isFeatureList: number;
  kind: number;
  ground: number;
  elements: number;
  isFixed: number;
}
export const SENT_LINE_FEATURE = /* @__PURE__ */ new Layout<SentLineFeature>((out, value) => {
  out.array(value.name);
  out.number(value.isFeatureList);
  out.number(value.kind);
  out.number(value.ground);
  out.number(value.elements);
  out.number(value.isFixed);
});

export interface SentLines {
  text?: NumericArray;
  features?: readonly SentLineFeature[];
}
export const SENT_LINES = /* @__PURE__ */ new Layout<SentLines>((out, value) => {
  out.array(value.text);
  out.list(SENT_LINE_FEATURE, value.features);
});
