import instantiate from "../generated/records.js";
import type { ErrorCode } from "../generated/tables.js";
import { Module } from "../runtime/module.js";

export interface Scan {
  /** The offset and size of each. */
  payloads: Uint32Array;
  size: number;
  nextSize: number;
  damage?: { code: ErrorCode; message: string; offset?: number };
}

export const records = /* @__PURE__ */ new Module(instantiate);
