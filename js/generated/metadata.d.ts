// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";
import type { Compile } from "../wasm/instance.js";

export interface Bindings {
  outline(bytes: Uint8Array): import("../serving/metadata.js").MetadataOutline;
  encodeMetadata(spec: import("../signatures/types.js").ModelSpec, entries: import("../signatures/stored.js").Entries<import("../serving/metadata.js").SignatureParts>): Uint8Array<ArrayBuffer>;
  decodeMetadataRequest(bytes: Uint8Array): import("../signatures/types.js").ModelSpec;
  encodeMetadataRequest(spec: import("../signatures/types.js").ModelSpec): Uint8Array<ArrayBuffer>;
}

declare const compile: Compile<Bindings>;
export default compile;
