import { cast, encode, slice, type Tensor } from "tensorproto";
import { toCsv, toNpy } from "tensorproto/files";
import { toJson, toText } from "tensorproto/messages";
import type { Selection } from "../shared/geometry.js";
import type { ExportFormat } from "../shared/types.js";
import { isSmallFloat } from "./elements.js";

/** Up to this many elements, JSON and text format list the values where people can read them. */
const MAX_LISTED = 100_000;

const storageFor = ({ data }: Tensor) =>
  ({ storage: data.length <= MAX_LISTED ? "fields" : "auto" }) as const;

const WRITERS: Record<ExportFormat, (tensor: Tensor) => string | Uint8Array> = {
  pb: encode,
  npy: (tensor) => toNpy(isSmallFloat(tensor.dtype) ? cast(tensor, "float32") : tensor),
  json: (tensor) => `${JSON.stringify(toJson(tensor, storageFor(tensor)), null, 2)}\n`,
  pbtxt: (tensor) => toText(tensor, storageFor(tensor)),
  csv: toCsv,
};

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

export function exportTensor(tensor: Tensor, format: ExportFormat, part: Selection | null): Blob {
  return new Blob([WRITERS[format](part ? cut(tensor, part) : tensor) as BlobPart]);
}
