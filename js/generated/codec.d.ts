// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";
import type { Compile } from "../wasm/instance.js";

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
  nextDelimited(bytes: Uint8Array, size: number, offset: number): number[];
  listFields(bytes: Uint8Array): import("../core/inspect.js").FieldSpan[];
  inspect(bytes: Uint8Array): import("../core/inspect.js").Inspection;
  locate(bytes: Uint8Array, index: number, offset: number): import("../core/inspect.js").StoredElement | null;
  decodePredict(bytes: Uint8Array, size: number, isRequest: boolean, copy: boolean, strict: boolean, maxBytes: number): import("../serving/types.js").PredictRequest | import("../serving/types.js").PredictResponse;
  encodePredict(spec: import("../serving/types.js").ModelSpec, entries: import("../signatures/stored.js").Entries<import("../base/check.js").Checked>, filter: string[] | undefined, storage: number): Uint8Array<ArrayBuffer>;
  decodeDefaults(bytes: Uint8Array, ranges: import("../signatures/stored.js").NamedRange[], copy: boolean, strict: boolean, maxBytes: number): import("../base/types.js").Tensor[];
}

declare const compile: Compile<Bindings>;
export default compile;
