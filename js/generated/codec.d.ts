// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";

export interface Bindings {
  tray(): number;
  decodePlain(size: number): boolean;
  encodePlain(storage: number): number;
  decode(bytes: Handle, offset: number, size: number, dtype: number, slice: Handle, copy: boolean, strict: boolean, maxBytes: number, into: Handle, intoType: number, intoLength: number): Handle;
  decodeStrings(bytes: Handle, size: number, dtype: number, slice: Handle, strict: boolean, maxBytes: number): import("../base/types.js").PackedStrings;
  encode(tensor: Handle, storage: number, align: boolean): Handle;
  encodeStrings(shape: number[], bytes: Handle, size: number, offsets: Handle, count: number): Handle;
  encodedLength(tensor: Handle, storage: number, align: boolean): number;
  encodeDelimited(tensors: import("../base/check.js").Checked[], storage: number, align: boolean): Handle;
  nextDelimited(bytes: Handle, size: number, offset: number): { offset: number; size: number };
}

export default function instantiate(settings: object): Bindings;
