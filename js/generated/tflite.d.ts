// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";
import type { Compile } from "../wasm/instance.js";

export interface Bindings {
  findPages(bytes: Handle, size: number, paging: import("../files/formats/tflite/raw.js").Paging): number[];
  list(bytes: Handle, size: number, paging: import("../files/formats/tflite/raw.js").Paging, fileSize: number): import("../files/formats/tflite/raw.js").TfliteModel;
  densify(bytes: Handle, size: number, shape: number[], width: number, sparse: import("../files/formats/tflite/raw.js").SparseLayout): Handle;
  stringsToProto(bytes: Handle, size: number, shape: number[]): Handle;
}

declare const compile: Compile<Bindings>;
export default compile;
