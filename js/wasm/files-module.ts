// The WebAssembly module that src/formats/ is built into.
import compile, { type Bindings } from "../generated/files.js";
import type { Handle, Host } from "./host.js";
import { Module } from "./module.js";

export const files = /* @__PURE__ */ new Module(compile);

/** An array and its length. */
type HeldBytes = [bytes: Handle, size: number];

type Use<Result> = (wasm: Bindings, input: HeldBytes, host: Host) => Result;

/** Calls a function that reads `bytes`. */
export function parse<Result>(bytes: Uint8Array, use: Use<Result>): Result {
  return files.call((wasm, host) => use(wasm, [host.hold(bytes), bytes.length], host));
}

/** Calls a function that makes other bytes of `bytes`. */
export function convert(bytes: Uint8Array, use: Use<Handle>): Uint8Array {
  return parse(bytes, (wasm, input, host) => host.value(use(wasm, input, host)) as Uint8Array);
}
