// @generated from src/bindings/bridge/arguments.h by `npm run build`. Do not edit.
import { Layout } from "../../../records/arguments.js";
import type { NumericArray } from "../../../base/types.js";
export interface SentRows {
  bytes?: NumericArray;
  ranges?: Uint32Array;
}
export const SENT_ROWS = /* @__PURE__ */ new Layout<SentRows>((out, value) => {
  out.array(value.bytes);
  out.array(value.ranges);
});
