// Finds the datasets of an HDF5 file. jsfive reads its structure, and the values are left in place.
import { type Dataset, File, type Group, type Item } from "jsfive";
import { quote, TensorProtoError } from "../../../runtime/errors.js";
import type { DType } from "../../../runtime/types.js";
import type { Data, Range } from "../../../io/data.js";
import { loadSparsely } from "../../../io/sparse.js";
import { inNaturalOrder } from "../../../io/tree.js";
import { findExtents, isAttribute, readLayout, readType } from "./messages.js";

export interface Hdf5Dataset {
  path: string;
  shape: number[];
  /** Or what it is, if that is not a dtype. */
  type: { dtype: DType } | { found: string; isOpaquePair: boolean };
  /** Or how it is stored, if that is not in one piece. */
  place: Range | string;
}

export interface Hdf5Contents {
  datasets: Hdf5Dataset[];
  /** The path of each group, with its attribute `name` if it is one of Keras's `vars` groups. */
  groups: Map<string, string | undefined>;
  /** The groups that list their weights by name, as those of Keras 2 and of `.h5` files do. */
  holders: Set<string>;
}

const DATATYPE_MESSAGE = 3;
const LAYOUT_MESSAGE = 8;
const ATTRIBUTE_MESSAGE = 12;
const MAX_PATH_LENGTH = 4096;
const SIGNATURE_BYTES = 8;

/** jsfive would follow a cycle in a damaged file for ever, but it takes a slice at every step. */
function limitSteps(buffer: ArrayBuffer): void {
  let left = 1000 + buffer.byteLength / SIGNATURE_BYTES;
  const slice = buffer.slice.bind(buffer);
  buffer.slice = (start, end) => {
    if (--left < 0) throw new RangeError("its structure has a cycle");
    return slice(start, end);
  };
}

function describe(buffer: ArrayBuffer, path: string, dataset: Dataset): Hdf5Dataset {
  const offsetOf = (type: number): number =>
    dataset._dataobjects.find_msg_type(type)[0]?.get("offset_to_message") ?? buffer.byteLength;
  const view = new DataView(buffer);
  return {
    path,
    shape: dataset.shape,
    type: readType(view, offsetOf(DATATYPE_MESSAGE)),
    place: readLayout(view, offsetOf(LAYOUT_MESSAGE)),
  };
}

/** jsfive's `attrs` would read every value, and warn on the console of those that it cannot. */
function listsWeights(buffer: ArrayBuffer, group: Group): boolean {
  return group._dataobjects.find_msg_type(ATTRIBUTE_MESSAGE).some((message) =>
    // A long list is split into "weight_names0" and so on.
    isAttribute(buffer, message.get("offset_to_message") as number, "weight_names"),
  );
}

const isDataset = (item: Item): item is Dataset => item._dataobjects.is_dataset;

function walk(buffer: ArrayBuffer): Hdf5Contents {
  limitSteps(buffer);
  const top = new File(buffer);
  const contents: Hdf5Contents = { datasets: [], groups: new Map(), holders: new Set() };
  const seen = new Set([top._dataobjects.offset]);
  const visit = (group: Group, prefix: string): void => {
    if (prefix.length > MAX_PATH_LENGTH) throw new RangeError("its groups are nested too deeply");
    for (const key of inNaturalOrder(group.keys)) {
      // Any other link is a second name, or leads to another file.
      const address = group._links[key];
      if (typeof address !== "number" || seen.has(address)) continue;
      seen.add(address);
      const item = group.get(key);
      if (isDataset(item)) {
        contents.datasets.push(describe(buffer, prefix + key, item));
      } else {
        const name = key === "vars" ? item.attrs.name : undefined;
        contents.groups.set(prefix + key, typeof name === "string" ? name : undefined);
        if (listsWeights(buffer, item)) contents.holders.add(prefix + key);
        visit(item, `${prefix}${key}/`);
      }
    }
  };
  visit(top, "");
  return contents;
}

function tryWalk(buffer: ArrayBuffer): Hdf5Contents | TensorProtoError {
  try {
    return walk(buffer);
  } catch (cause) {
    const reason = quote(cause instanceof Error ? cause.message : String(cause));
    const message = `the HDF5 file is damaged, cut short, or of a kind that Keras does not write: ${reason}`;
    return new TensorProtoError("MALFORMED", message, { cause });
  }
}

/** Loads all but the stretches that look like values, by the headers that come before them. */
async function loadStructure(data: Data): Promise<{ buffer: ArrayBuffer; skipped: Range[] }> {
  const skipped: Range[] = [];
  let ahead: Range[] = [];
  const buffer = await loadSparsely(data, (loaded, start, end) => {
    ahead = [...ahead, ...findExtents(loaded, start, end)].filter(
      ({ offset, size }) => offset + size > end,
    );
    let next = end;
    for (const extent of ahead.sort((a, b) => a.offset - b.offset)) {
      if (extent.offset > next) break;
      skipped.push(extent);
      next = Math.max(next, extent.offset + extent.size);
    }
    return next;
  });
  return { buffer, skipped };
}

export async function listHdf5(data: Data): Promise<Hdf5Contents> {
  const { buffer, skipped } = await loadStructure(data);
  let contents = tryWalk(buffer);
  const keyOf = (place: Range | string): string => JSON.stringify(place);
  const places = new Set(
    "datasets" in contents ? contents.datasets.map(({ place }) => keyOf(place)) : [],
  );
  // Whatever was skipped must have turned out to be values. If not, the look of it was chance.
  if (!skipped.every((extent) => places.has(keyOf(extent))))
    contents = tryWalk(await loadSparsely(data, (_, __, end) => end));
  if (contents instanceof TensorProtoError) throw contents;
  return contents;
}
