// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";

export interface Bindings {
  decodePredict(bytes: Handle, size: number, isRequest: boolean, copy: boolean, strict: boolean, maxBytes: number): import("../serving/module.js").PredictParts;
  encodePredict(isRequest: boolean, spec: import("../signatures/stored.js").WireSpec, tensors: import("../serving/module.js").Entries<import("../base/check.js").Checked>, filter: string[], storage: number): Uint8Array<ArrayBuffer>;
  decodeMetadata(bytes: Handle, size: number, copy: boolean, strict: boolean, maxBytes: number): import("../serving/module.js").MetadataParts;
  encodeMetadata(spec: import("../signatures/stored.js").WireSpec, entries: import("../serving/module.js").Entries<import("../serving/module.js").SignatureParts>): Uint8Array<ArrayBuffer>;
  decodeMetadataRequest(bytes: Handle, size: number): import("../signatures/stored.js").WireSpec;
  encodeMetadataRequest(spec: import("../signatures/stored.js").WireSpec): Uint8Array<ArrayBuffer>;
}

export default function instantiate(settings: object): Bindings;
