// The tensors inside a larger message. The module that knows such a message only says where they lie,
// or what goes around them, so that no other module need contain the codec.
import type { Checked } from "../base/check.js";
import type { Tensor } from "../base/types.js";
import { codec } from "../wasm/codec-module.js";
import type { CheckedDecodeOptions } from "./options.js";

/** This is how a map crosses into a module. */
export type Entries<Value> = { name: string; value: Value }[];

/** Where the value of a map's entry lies in a message. */
export interface NamedRange {
  name: string;
  offset: number;
  size: number;
}

/** All of a message but its map of tensors, which is the field numbered `mapField`. */
export interface Envelope {
  before?: Uint8Array;
  mapField: number;
  after?: Uint8Array;
}

/** Adds a property of any name. Assignment would take `__proto__` for the prototype. */
export function addEntry<Value>(record: Record<string, Value>, name: string, value: Value): void {
  if (name !== "__proto__") record[name] = value;
  else
    Object.defineProperty(record, name, {
      value,
      enumerable: true,
      writable: true,
      configurable: true,
    });
}

/** `maxBytes` covers all the tensors together. `noun` is what an error calls one. */
export function decodeTensorMap(
  message: Uint8Array,
  ranges: NamedRange[],
  noun: string,
  { copy, strict, maxBytes }: CheckedDecodeOptions,
): Tensor[] {
  return codec.call((wasm) => wasm.decodeRanges(message, ranges, noun, copy, strict, maxBytes));
}

export function encodeTensorMap(
  envelope: Envelope,
  tensors: Entries<Checked>,
  noun: "input" | "output",
  storage: number,
): Uint8Array<ArrayBuffer> {
  return codec.call((wasm) => wasm.encodeInEnvelope(envelope, tensors, noun === "input", storage));
}
