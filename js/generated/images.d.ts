// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";
import type { Compile } from "../wasm/instance.js";

export interface Bindings {
  decode(format: number, bytes: Handle, size: number, depth: number, channels: number, height: number, width: number, maxBytes: number): import("../base/types.js").Tensor;
  measure(format: number, bytes: Handle, size: number): Handle;
}

declare const compile: Compile<Bindings>;
export default compile;
