// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";
import type { Compile } from "../wasm/instance.js";

export interface Bindings {
  writeTensors(entries: import("../signatures/stored.js").Entries<import("../base/check.js").Checked>, byRow: boolean, isNamed: boolean, before: string, after: string): string;
  readResponse(bytes: Uint8Array, loneName: string | undefined, dtypes: import("../signatures/stored.js").Entries<number>, maxBytes: number): import("../signatures/stored.js").Entries<import("../base/types.js").Tensor>;
  readNumbers(bytes: Uint8Array): Float64Array | undefined;
  readBase64(base64: Uint8Array): Uint8Array | undefined;
}

declare const compile: Compile<Bindings>;
export default compile;
