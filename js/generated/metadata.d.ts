// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";

export interface Bindings {
  outline(bytes: Uint8Array): import("../serving/metadata.js").MetadataOutline;
  encodeMetadata(spec: import("../signatures/model-spec.js").WireSpec, entries: import("../core/tensor-maps.js").Entries<import("../serving/metadata.js").SignatureParts>): Uint8Array<ArrayBuffer>;
  decodeMetadataRequest(bytes: Uint8Array): import("../signatures/model-spec.js").WireSpec;
  encodeMetadataRequest(spec: import("../signatures/model-spec.js").WireSpec): Uint8Array<ArrayBuffer>;
}

export default function instantiate(settings: object): Bindings;
