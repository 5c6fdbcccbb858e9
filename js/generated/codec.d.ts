// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";

export interface Bindings {
  tray(): number;
  decodePlain(size: number): boolean;
  encodePlain(storage: number): number;
  decode(bytes: Uint8Array, offset: number, size: number, settings: import("../core/codec.js").DecodeSettings | undefined): import("../base/types.js").Tensor;
  decodeStrings(bytes: Uint8Array, size: number, settings: import("../core/codec.js").DecodeSettings): import("../base/types.js").PackedStrings;
  encode(tensor: import("../base/check.js").Checked, storage: number, align: boolean): Uint8Array<ArrayBuffer>;
  encodeStrings(shape: number[], bytes: Handle, size: number, offsets: Handle, count: number): Uint8Array<ArrayBuffer>;
  encodedLength(tensor: import("../base/check.js").Checked, storage: number, align: boolean): number;
  encodeDelimited(tensors: import("../base/check.js").Checked[], storage: number, align: boolean): Uint8Array<ArrayBuffer>;
  nextDelimited(bytes: Uint8Array, size: number, offset: number): { offset: number; size: number };
  decodeRanges(bytes: Uint8Array, ranges: import("../core/tensor-maps.js").NamedRange[], noun: string, copy: boolean, strict: boolean, maxBytes: number): import("../base/types.js").Tensor[];
  encodeInEnvelope(given: import("../core/tensor-maps.js").Envelope, entries: import("../core/tensor-maps.js").Entries<import("../base/check.js").Checked>, areInputs: boolean, storage: number): Uint8Array<ArrayBuffer>;
}

export default function instantiate(settings: object): Bindings;
