// A checkpoint's variable, joined from its slices if it has any.
import type { TensorProtoError } from "../../../errors.js";
import { assemble, intersectSlices, parseSlice, type Part, sliceShape } from "../../../slices.js";
import type { DType, Slice, Tensor } from "../../../types.js";
import type { Session } from "../../io/data.js";
import { checkSize, countOf, widthOf } from "../../elements.js";
import { BaseEntry, type Request } from "../../entry.js";
import type { Description } from "../../rows.js";

/** Reads a stored tensor of a known dtype and shape, or a part of it. */
export type Load = (dtype: DType, shape: number[], request: Request) => Promise<Tensor>;

export interface StoredSlice {
  slice: Slice;
  load: Load;
}

/** `inner` as seen from the corner of `outer`. */
const relativeTo = (outer: Slice, inner: Slice): Slice =>
  inner.map(({ start, length }, axis) => ({ start: start - (outer[axis]?.start ?? 0), length }));

/** `missing` is the likely cause of a gap. */
export function joined(stored: StoredSlice[], missing?: TensorProtoError): Load {
  return async (dtype, shape, { slice, maxBytes }) => {
    const whole = shape.map(() => ({ start: 0, length: null }));
    const wanted = typeof slice === "string" ? parseSlice(slice) : [...(slice ?? whole)];
    const wantedShape = sliceShape(wanted, shape);
    checkSize(countOf(wantedShape) * widthOf(dtype), maxBytes);
    const needed = stored.flatMap((part) => {
      const shared = intersectSlices(part.slice, wanted);
      return shared ? [{ ...part, shared, count: countOf(sliceShape(shared, shape)) }] : [];
    });
    const found = needed.reduce((sum, { count }) => sum + count, 0);
    if (missing && found < countOf(wantedShape)) throw missing;
    // Slices that overlap must not take more memory than the result could.
    checkSize(found * widthOf(dtype), maxBytes);

    const parts: Part[] = [];
    for (const { slice: place, shared, load } of needed) {
      const request = { slice: relativeTo(place, shared), maxBytes };
      const tensor = await load(dtype, sliceShape(place, shape), request);
      if (needed.length === 1 && found === countOf(wantedShape)) return tensor;
      parts.push({ slice: relativeTo(wanted, shared), tensor });
    }
    return assemble(wantedShape, parts);
  };
}

export class VariableEntry extends BaseEntry {
  readonly #load: Load;
  readonly #shape: number[];

  constructor(session: Session, description: Description, load: Load) {
    super(session, description);
    this.#load = load;
    this.#shape = [...description.shape];
  }

  protected override load(request: Request): Promise<Tensor> {
    return this.#load(this.dtype as DType, this.#shape, request);
  }
}
