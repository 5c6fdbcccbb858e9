import compile from "../generated/records.js";
import type { ErrorCode } from "../generated/tables.js";
import { Module } from "../wasm/module.js";

/** The intact records at the front of some bytes, or the damage that is there instead. */
export interface Scan {
  /** The offset and size of each payload. */
  payloads: Uint32Array;
  /** The bytes that these records take. */
  size: number;
  /** The size of the record after them. It is absent if that has no whole and intact header. */
  nextSize?: number;
  damage?: { code: ErrorCode; message: string; offset?: number };
}

export const records = /* @__PURE__ */ new Module(compile);
