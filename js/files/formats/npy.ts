import { decode } from "../../codec.js";
import { parseSlice, sliceShape } from "../../slices.js";
import type { Tensor } from "../../types.js";
import type { Data } from "../io/data.js";
import { fetchElements, tensorOf } from "../elements.js";
import { BaseEntry, type Request } from "../entry.js";
import type { Contents } from "../file.js";
import { readHead } from "../identify.js";
import { convert, parse } from "../module.js";

export async function openNpy(data: Data): Promise<Contents> {
  const head = await readHead(data);
  const header = parse(head, (wasm, input) => wasm.readNpyHeader(...input, data.size));
  const { dtype, shape, offset, itemSize, isFortran } = header;
  // Fortran order is row-major order with the axes reversed.
  const inOrder = <Item>(axes: readonly Item[]): Item[] =>
    isFortran ? axes.toReversed() : [...axes];
  const stored = { data, offset, shape: inOrder(shape), width: itemSize };

  class ArrayEntry extends BaseEntry {
    protected override async load({ slice, maxBytes }: Request): Promise<Tensor> {
      const wanted = typeof slice === "string" ? parseSlice(slice) : slice;
      const partShape = wanted ? sliceShape(wanted, shape) : shape;
      const items = await fetchElements(stored, wanted && inOrder(wanted), maxBytes);
      const bytes = convert(head, (wasm, input, host) =>
        wasm.convertNpyItems(...input, data.size, host.hold(items), partShape),
      );
      return dtype === "string" ? decode(bytes, { maxBytes }) : tensorOf(dtype, partShape, bytes);
    }
  }
  const entry = new ArrayEntry(data.session, {
    name: "",
    source: "array",
    dtype,
    shape: [...shape],
  });
  return { format: "npy", list: () => [[entry]] };
}
