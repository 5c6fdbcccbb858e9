// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";
import type { Compile } from "../wasm/instance.js";

export interface Bindings {
  decodeSlice(bytes: Handle, size: number): import("../base/types.js").Slice;
  encodeSlice(value: import("../base/check.js").CheckedSlice): Uint8Array<ArrayBuffer>;
  parseSlice(value: import("../base/check.js").CheckedSlice): import("../base/types.js").Slice;
  formatSlice(value: import("../base/check.js").CheckedSlice): string;
  resolveSlice(slice: import("../base/check.js").CheckedSlice, sizes: number[]): import("../core/slices.js").ResolvedSlice;
  intersectSlices(first: import("../base/check.js").CheckedSlice, second: import("../base/check.js").CheckedSlice): import("../base/types.js").Slice | null;
  assemble(shape: number[], places: import("../base/check.js").CheckedSlice[], tensors: import("../base/check.js").Checked[]): import("../base/types.js").Tensor;
  decodeTensorInfo(bytes: Handle, size: number): import("../core/tensor-info.js").TensorInfo;
  encodeTensorInfo(value: import("../core/tensor-info.js").CheckedInfo): Uint8Array<ArrayBuffer>;
  listMetadata(bytes: Uint8Array, tensors: number): import("../core/variants.js").ListMetadata;
}

declare const compile: Compile<Bindings>;
export default compile;
