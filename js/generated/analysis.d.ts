// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";

export interface Bindings {
  listFields(bytes: Handle, size: number): import("../core/inspect.js").FieldSpan[];
  inspect(bytes: Handle, size: number): import("../core/inspect.js").Inspection;
  locate(bytes: Handle, size: number, index: number, offset: number): import("../core/inspect.js").StoredElement | null;
  decodeSlice(bytes: Handle, size: number): import("../base/types.js").Slice;
  encodeSlice(value: import("../base/check.js").CheckedSlice): Uint8Array<ArrayBuffer>;
  parseSlice(value: import("../base/check.js").CheckedSlice): import("../base/types.js").Slice;
  formatSlice(value: import("../base/check.js").CheckedSlice): string;
  resolveSlice(slice: import("../base/check.js").CheckedSlice, shape: number[]): import("../core/slices.js").ResolvedSlice;
  intersectSlices(first: import("../base/check.js").CheckedSlice, second: import("../base/check.js").CheckedSlice): import("../base/types.js").Slice | null;
  slice(tensor: Handle, slice: import("../base/check.js").CheckedSlice): Handle;
  assemble(shape: number[], sliceValues: import("../base/check.js").CheckedSlice[], tensorValues: import("../base/check.js").Checked[]): Handle;
  concat(tensors: import("../base/check.js").Checked[], axis: number): Handle;
  stats(value: Handle, bins: number): import("../ops/values.js").Stats;
  isFinite(value: Handle): boolean;
  equals(first: Handle, second: Handle, rtol: number, atol: number): boolean;
  compare(first: Handle, second: Handle, rtol: number, atol: number): import("../ops/values.js").Comparison;
  difference(first: Handle, second: Handle): Handle;
  format(value: Handle, threshold: number, edgeItems: number, lineWidth: number): string;
  formatElements(value: Handle): string;
  formatCsv(value: Handle, columns: number, firstColumn: number): string;
  gather(value: Handle, shape: number[], strides: number[], offset: number): Handle;
  convertImage(value: Handle, channels: number, dtype: number, black: number, white: number): Handle;
}

export default function instantiate(settings: object): Bindings;
