// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";

export interface Bindings {
  writeTensors(entries: import("../core/tensor-maps.js").Entries<import("../base/check.js").Checked>, byRow: boolean, isNamed: boolean, before: string, after: string): string;
  readResponse(bytes: Uint8Array, loneName: string | undefined, dtypes: import("../core/tensor-maps.js").Entries<number>, maxBytes: number): import("../core/tensor-maps.js").Entries<import("../base/types.js").Tensor>;
  readNumbers(bytes: Uint8Array): Float64Array | undefined;
  readBase64(base64: Uint8Array): Uint8Array | undefined;
}

export default function instantiate(settings: object): Bindings;
