// TensorFlow's slices, in their written forms and as parts of a larger tensor.
import { isSameShape } from "../base/arrays.js";
import { unexpected } from "../base/errors.js";
import {
  checkBytes,
  type Checked,
  checkList,
  checkObject,
  checkShape,
  checkSlice,
  checkTensorObject,
  checkText,
} from "../base/check.js";
import { infoModule } from "../wasm/info-module.js";
import { rearrange } from "./rearrange.js";
import type { Bytes, DType, Slice, SliceLike, Tensor, TensorLike } from "../base/types.js";

/** A piece of a larger tensor, and where it belongs. */
export interface Part<D extends DType = DType> {
  /** Where the piece lies in the whole. */
  slice: SliceLike;
  /** The piece. */
  tensor: TensorLike<D>;
}

/** What a slice means for a tensor of a given shape. */
export interface ResolvedSlice {
  /** One extent for each axis of the tensor; `null` if a range such as `[2:2]` takes nothing. */
  slice: Slice | null;
  /** The result's shape, which lacks each axis that NumPy's notation gives a single index. */
  shape: number[];
}

/** Decodes a serialized TensorSliceProto. */
export function decodeSlice(bytes: Bytes): Slice {
  const input = checkBytes(bytes);
  return infoModule.call((wasm, host) => wasm.decodeSlice(host.hold(input), input.length));
}

/** Encodes a slice as a TensorSliceProto. */
export function encodeSlice(slice: SliceLike): Uint8Array<ArrayBuffer> {
  const checked = checkSlice(slice);
  return infoModule.call((wasm) => wasm.encodeSlice(checked));
}

/** Reads a spec such as `"0,10:-"`: for each axis a start and a length, or `-` for all of it. */
export function parseSlice(spec: string): Slice {
  const text = checkText(spec, "a slice spec");
  return infoModule.call((wasm) => wasm.parseSlice(text));
}

/** The spec string of a slice. */
export function formatSlice(slice: SliceLike): string {
  const checked = checkSlice(slice);
  return infoModule.call((wasm) => wasm.formatSlice(checked));
}

/** What a slice means for a shape. NumPy's notation needs one; the other forms are only checked. */
export function resolveSlice(slice: SliceLike, shape: readonly number[]): ResolvedSlice {
  const [checked, sizes] = [checkSlice(slice), checkShape(shape)];
  return infoModule.call((wasm) => wasm.resolveSlice(checked, sizes));
}

/** The shape of the part that a slice takes from a tensor of `shape`. */
export function sliceShape(slice: SliceLike, shape: readonly number[]): number[] {
  return resolveSlice(slice, shape).shape;
}

/** What two slices share, or `null` if that is nothing. */
export function intersectSlices(a: SliceLike, b: SliceLike): Slice | null {
  const [first, second] = [checkSlice(a), checkSlice(b)];
  return infoModule.call((wasm) => wasm.intersectSlices(first, second));
}

/** Resolves a part's slice if it is in brackets, and gives its tensor back the axes that it dropped. */
function withPlainSlice(part: Part, whole: number[]): Part {
  const { slice, tensor } = part;
  if (typeof slice !== "string" || !slice.includes("[")) return part;
  const resolved = resolveSlice(slice, whole);
  if (resolved.slice === null) unexpected("a part that is not empty", slice, "INVALID_SLICE");
  const fits = isSameShape(tensor.shape, resolved.shape);
  const shape = fits ? sliceShape(resolved.slice, whole) : tensor.shape;
  return { slice: resolved.slice, tensor: { dtype: tensor.dtype, shape, data: tensor.data } };
}

/** Joins parts into a tensor of `shape`. They must cover it once: an error names a gap or overlap. */
export function assemble<D extends DType>(
  shape: readonly number[],
  parts: readonly Part<D>[],
): Tensor<D> {
  const sizes = checkShape(shape);
  const given = checkList(parts, "parts", (part) => {
    const { slice, tensor } = checkObject(part, "a part as { slice, tensor }");
    return withPlainSlice(
      { slice: slice as SliceLike, tensor: checkTensorObject(tensor) as unknown as TensorLike },
      sizes,
    );
  });
  const slices = given.map((part) => checkSlice(part.slice));
  const tensors = given.map((part) => part.tensor);
  const join = (numeric: Checked[]) =>
    infoModule.call((wasm) => wasm.assemble(sizes, slices, numeric));
  return rearrange(tensors, join, "part") as Tensor<D>;
}
