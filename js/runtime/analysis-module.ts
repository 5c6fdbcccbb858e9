// The functions of inspect.cc, values.cc and slices.cc in src/bindings/.
import instantiate from "../generated/analysis.js";
import type { FieldSpan, Inspection, StoredElement } from "../inspect.js";
import type { Slice, Tensor } from "../types.js";
import type { Comparison, Stats } from "../values.js";
import type { UnpackedList } from "../variants.js";
import type { Checked, CheckedSlice } from "./check.js";
import type { Handle, Host } from "./host.js";
import { Module } from "./module.js";

interface Analysis {
  listFields(bytes: Handle, size: number): FieldSpan[];
  inspect(bytes: Handle, size: number): Inspection;
  locate(bytes: Handle, size: number, index: number, offset: number): StoredElement | null;
  listMetadata(
    bytes: Handle,
    size: number,
    tensors: number,
  ): Omit<UnpackedList, "kind" | "items"> & { unset: number[] };

  validate(tensor: Handle): void;
  cast(tensor: Handle, dtype: number, exact: boolean): Handle;
  stats(tensor: Handle, bins: number): Stats;
  equals(a: Handle, b: Handle, rtol: number, atol: number): boolean;
  compare(a: Handle, b: Handle, rtol: number, atol: number): Comparison;
  difference(a: Handle, b: Handle): Handle;
  format(tensor: Handle, threshold: number, edgeItems: number, lineWidth: number): string;
  formatElements(tensor: Handle): string;
  gather(flat: Handle, shape: number[], strides: number[], offset: number): Handle;
  convertImage(
    image: Handle,
    channels: number,
    dtype: number,
    black: number,
    white: number,
  ): Handle;

  decodeSlice(bytes: Handle, size: number): Slice;
  encodeSlice(slice: CheckedSlice): Uint8Array<ArrayBuffer>;
  parseSlice(slice: CheckedSlice): Slice;
  formatSlice(slice: CheckedSlice): string;
  sliceShape(slice: CheckedSlice, shape: number[]): number[];
  intersectSlices(a: CheckedSlice, b: CheckedSlice): Slice | null;
  slice(tensor: Handle, slice: CheckedSlice): Handle;
  assemble(shape: number[], slices: CheckedSlice[], tensors: Checked[]): Handle;
}

export const analysis = /* @__PURE__ */ new Module<Analysis>(instantiate);

/** Calls a function that returns the handle of a tensor. */
export function callForTensor(use: (wasm: Analysis, host: Host) => Handle): Tensor {
  return analysis.call((wasm, host) => host.value(use(wasm, host)) as Tensor);
}
