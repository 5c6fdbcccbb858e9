import { cast, slice, type Tensor } from "tensorproto";
import { exportTensor } from "tensorproto/files";
import type { Selection } from "../display/geometry.js";
import { EXPORT_FORMATS } from "../display/library.js";
import { isSmallFloat } from "./elements.js";

/** Up to this many elements, JSON and text format list the values where people can read them. */
const MAX_LISTED = 100_000;

/** As in NumPy, an axis that is fixed at one index is dropped. */
function cut(tensor: Tensor, { ranges, cursor }: Selection): Tensor {
  const extents = ranges.map((range, axis) =>
    range
      ? { start: range.start, length: range.end - range.start }
      : { start: cursor[axis]!, length: 1 },
  );
  const part = slice(tensor, extents);
  return { ...part, shape: part.shape.filter((_, axis) => ranges[axis]) };
}

export async function exportPart(
  whole: Tensor,
  format: string,
  part: Selection | null,
): Promise<Blob> {
  let tensor = part ? cut(whole, part) : whole;
  if (format === "npy" && isSmallFloat(tensor.dtype) && tensor.dtype !== "float16")
    tensor = cast(tensor, "float32");
  const isListed =
    EXPORT_FORMATS.some(({ name, isText }) => name === format && isText) &&
    tensor.data.length <= MAX_LISTED;
  const content = await exportTensor(tensor, format, isListed ? { storage: "fields" } : {});
  return new Blob([content as BlobPart]);
}
