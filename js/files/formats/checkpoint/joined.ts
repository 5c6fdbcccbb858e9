// A checkpoint's variable, joined from the slices that it is stored in.
import { countOf } from "../../../base/arrays.js";
import type { TensorProtoError } from "../../../base/errors.js";
import type { Slice } from "../../../base/types.js";
import { assemble, intersectSlices, type Part } from "../../../core/slices.js";
import { checkSize, shapeOfPart, widthOf } from "../../listing/elements.js";
import type { Load } from "../../listing/entry.js";

export interface StoredSlice {
  slice: Slice;
  load: Load;
}

/** `inner` as seen from the corner of `outer`. */
const relativeTo = (outer: Slice, inner: Slice): Slice =>
  inner.map(({ start, length }, axis) => ({ start: start - (outer[axis]?.start ?? 0), length }));

/** `missing` is the likely cause of a gap. */
export function joined(stored: StoredSlice[], missing?: TensorProtoError): Load {
  return async (dtype, shape, request) => {
    const { slice: wanted, maxBytes } = request;
    const wantedShape = shapeOfPart(wanted, shape);
    checkSize(countOf(wantedShape) * widthOf(dtype), maxBytes);
    const needed = stored.flatMap((part) => {
      const shared = wanted ? intersectSlices(part.slice, wanted) : part.slice;
      return shared ? [{ ...part, shared }] : [];
    });
    const found = needed.reduce((sum, { shared }) => sum + countOf(shapeOfPart(shared, shape)), 0);
    if (missing && found < countOf(wantedShape)) throw missing;
    // Slices that overlap must not take more memory than the result could.
    checkSize(found * widthOf(dtype), maxBytes);

    const parts: Part[] = [];
    for (const { slice: place, shared, load } of needed) {
      const slice = wanted && relativeTo(place, shared);
      const tensor = await load(dtype, shapeOfPart(place, shape), {
        ...request,
        slice,
        reuse: undefined,
      });
      if (needed.length === 1 && found === countOf(wantedShape)) return tensor;
      parts.push({ slice: wanted ? relativeTo(wanted, shared) : shared, tensor });
    }
    return assemble(wantedShape, parts);
  };
}
