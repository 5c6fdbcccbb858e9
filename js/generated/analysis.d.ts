// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../runtime/host.js";

export interface Bindings {
  listFields(bytes: Handle, size: number): import("../inspect.js").FieldSpan[];
  inspect(bytes: Handle, size: number): import("../inspect.js").Inspection;
  locate(bytes: Handle, size: number, index: number, offset: number): import("../inspect.js").StoredElement | null;
  decodeSlice(bytes: Handle, size: number): import("../runtime/types.js").Slice;
  encodeSlice(value: import("../runtime/check.js").CheckedSlice): Uint8Array<ArrayBuffer>;
  parseSlice(value: import("../runtime/check.js").CheckedSlice): import("../runtime/types.js").Slice;
  formatSlice(value: import("../runtime/check.js").CheckedSlice): string;
  resolveSlice(slice: import("../runtime/check.js").CheckedSlice, shape: number[]): import("../slices.js").ResolvedSlice;
  intersectSlices(first: import("../runtime/check.js").CheckedSlice, second: import("../runtime/check.js").CheckedSlice): import("../runtime/types.js").Slice | null;
  slice(tensor: Handle, slice: import("../runtime/check.js").CheckedSlice): Handle;
  assemble(shape: number[], sliceValues: import("../runtime/check.js").CheckedSlice[], tensorValues: import("../runtime/check.js").Checked[]): Handle;
  concat(tensors: import("../runtime/check.js").Checked[], axis: number): Handle;
  stats(value: Handle, bins: number): import("../values.js").Stats;
  isFinite(value: Handle): boolean;
  equals(first: Handle, second: Handle, rtol: number, atol: number): boolean;
  compare(first: Handle, second: Handle, rtol: number, atol: number): import("../values.js").Comparison;
  difference(first: Handle, second: Handle): Handle;
  format(value: Handle, threshold: number, edgeItems: number, lineWidth: number): string;
  formatElements(value: Handle): string;
  formatCsv(value: Handle, columns: number, firstColumn: number): string;
  gather(value: Handle, shape: number[], strides: number[], offset: number): Handle;
  convertImage(value: Handle, channels: number, dtype: number, black: number, white: number): Handle;
}

export default function instantiate(settings: object): Bindings;
