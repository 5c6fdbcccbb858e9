// The functions of src/bindings/codec.cc.
import instantiate from "../generated/codec.js";
import type { Checked } from "./check.js";
import type { Handle } from "./host.js";
import { Module } from "./module.js";

interface Codec {
  tray(): number;
  decodePlain(size: number): boolean;
  encodePlain(storage: number): number;
  decode(
    bytes: Handle,
    offset: number,
    size: number,
    dtype: number,
    slice: Handle,
    copy: boolean,
    strict: boolean,
    maxBytes: number,
  ): Handle;
  encode(tensor: Handle, storage: number): Handle;
  encodedLength(tensor: Handle, storage: number): number;
  encodeDelimited(tensors: Checked[], storage: number): Handle;
  nextDelimited(bytes: Handle, size: number, offset: number): { offset: number; size: number };
}

export const codec = /* @__PURE__ */ new Module<Codec>(instantiate);
