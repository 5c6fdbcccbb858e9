import { TensorProtoError } from "./errors.js";
import {
  checkBytes,
  checkList,
  checkObject,
  checkShape,
  checkSlice,
  checkText,
} from "./runtime/check.js";
import { callForTensor, analysis } from "./runtime/analysis-module.js";
import { rearrange } from "./rearrange.js";
import { exactly } from "./tensor.js";
import type { Bytes, DType, Slice, SliceLike, Tensor } from "./types.js";

/** A piece of a larger tensor, and where it belongs. */
export interface Part<D extends DType = DType> {
  slice: SliceLike;
  tensor: Tensor<D>;
}

/** Decodes a serialized TensorSliceProto. */
export function decodeSlice(bytes: Bytes): Slice {
  const input = checkBytes(bytes);
  return analysis.call((wasm, host) => wasm.decodeSlice(host.hold(input), input.length));
}

/** Encodes a slice as a TensorSliceProto. */
export function encodeSlice(slice: SliceLike): Uint8Array<ArrayBuffer> {
  const checked = checkSlice(slice);
  return analysis.call((wasm) => wasm.encodeSlice(checked));
}

/** Reads a spec such as `"0,10:-"`: for each axis a start and a length, or `-` for all of it. */
export function parseSlice(spec: string): Slice {
  const text = checkText(spec, "a slice spec");
  return analysis.call((wasm) => wasm.parseSlice(text));
}

/** The spec string of a slice. */
export function formatSlice(slice: SliceLike): string {
  const checked = checkSlice(slice);
  return analysis.call((wasm) => wasm.formatSlice(checked));
}

/** The shape of the part that a slice takes from a tensor of `shape`. */
export function sliceShape(slice: SliceLike, shape: readonly number[]): number[] {
  const [checked, sizes] = [checkSlice(slice), checkShape(shape)];
  return analysis.call((wasm) => wasm.sliceShape(checked, sizes));
}

/** What two slices share, or `null` if that is nothing. */
export function intersectSlices(a: SliceLike, b: SliceLike): Slice | null {
  const [first, second] = [checkSlice(a), checkSlice(b)];
  return analysis.call((wasm) => wasm.intersectSlices(first, second));
}

/** Copies a part out of a tensor. */
export function slice<T extends Tensor>(tensor: T, part: SliceLike): Tensor<T["dtype"]> {
  const checked = checkSlice(part);
  const isNumeric = !Array.isArray(checkObject(tensor, "a tensor").data);
  return rearrange([isNumeric ? tensor : exactly(tensor)], ([whole]) =>
    callForTensor((wasm, host) => wasm.slice(host.hold(whole), checked)),
  ) as Tensor<T["dtype"]>;
}

/** Joins parts into a tensor of `shape`. They must cover it once: an error names a gap or overlap. */
export function assemble<D extends DType>(
  shape: readonly number[],
  parts: readonly Part<D>[],
): Tensor<D> {
  const sizes = checkShape(shape);
  const given = checkList(parts, "parts", (part) =>
    checkObject(part, "a part as { slice, tensor }"),
  );
  const slices = given.map((part) => checkSlice(part.slice));
  const tensors = given.map((part) => exactly(part.tensor));
  tensors.forEach(({ dtype }, i) => {
    if (dtype === tensors[0]?.dtype) return;
    throw new TensorProtoError(
      "DTYPE_MISMATCH",
      `part ${i}: expected dtype ${tensors[0]?.dtype}, found ${dtype}`,
    );
  });
  return rearrange(tensors, (numeric) =>
    callForTensor((wasm) => wasm.assemble(sizes, slices, numeric)),
  ) as Tensor<D>;
}
