// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";
import type { Compile } from "../wasm/instance.js";

export interface Bindings {
  decode(bytes: Handle, size: number, dtype: number, copy: boolean, strict: boolean, maxBytes: number): import("../base/types.js").Tensor;
  encode(value: Handle, name: string): Handle;
}

declare const compile: Compile<Bindings>;
export default compile;
