import { exactly } from "./cast.js";
import { unexpected } from "../base/errors.js";
import {
  checkBytes,
  checkList,
  checkObject,
  checkShape,
  checkSlice,
  checkText,
} from "../base/check.js";
import { analysis } from "../wasm/analysis-module.js";
import { checkOneDType, rearrange } from "./rearrange.js";
import type { Bytes, DType, Slice, SliceLike, Tensor } from "../base/types.js";

/** A piece of a larger tensor, and where it belongs. */
export interface Part<D extends DType = DType> {
  slice: SliceLike;
  tensor: Tensor<D>;
}

export interface ResolvedSlice {
  /** One extent for each axis of the tensor; `null` if a range such as `[2:2]` takes nothing. */
  slice: Slice | null;
  /** The result's shape, which lacks each axis that NumPy's notation gives a single index. */
  shape: number[];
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

/** What a slice means for a shape. NumPy's notation needs one; the other forms are only checked. */
export function resolveSlice(slice: SliceLike, shape: readonly number[]): ResolvedSlice {
  const [checked, sizes] = [checkSlice(slice), checkShape(shape)];
  return analysis.call((wasm) => wasm.resolveSlice(checked, sizes));
}

/** The shape of the part that a slice takes from a tensor of `shape`. */
export function sliceShape(slice: SliceLike, shape: readonly number[]): number[] {
  return resolveSlice(slice, shape).shape;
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
    analysis.callForTensor((wasm, host) => wasm.slice(host.hold(whole), checked)),
  ) as Tensor<T["dtype"]>;
}

/** Resolves a part's slice if it is in brackets, and gives its tensor back the axes that it dropped. */
function withPlainSlice(part: Part, whole: number[]): Part {
  const { slice, tensor } = part;
  if (typeof slice !== "string" || !slice.includes("[")) return part;
  const resolved = resolveSlice(slice, whole);
  if (resolved.slice === null) unexpected("a part that is not empty", slice, "INVALID_SLICE");
  const fits = String(tensor.shape) === String(resolved.shape);
  const shape = fits ? sliceShape(resolved.slice, whole) : tensor.shape;
  return { slice: resolved.slice, tensor: { ...tensor, shape } };
}

/** Joins parts into a tensor of `shape`. They must cover it once: an error names a gap or overlap. */
export function assemble<D extends DType>(
  shape: readonly number[],
  parts: readonly Part<D>[],
): Tensor<D> {
  const sizes = checkShape(shape);
  const given = checkList(parts, "parts", (part) => {
    const { slice, tensor } = checkObject(part, "a part as { slice, tensor }");
    return withPlainSlice({ slice: slice as SliceLike, tensor: exactly(tensor) }, sizes);
  });
  const slices = given.map((part) => checkSlice(part.slice));
  const tensors = given.map((part) => part.tensor);
  checkOneDType(tensors, "part");
  return rearrange(tensors, (numeric) =>
    analysis.callForTensor((wasm) => wasm.assemble(sizes, slices, numeric)),
  ) as Tensor<D>;
}
