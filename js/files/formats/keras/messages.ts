// The messages in an HDF5 object's header that say what its values are, and where.
import type { Range } from "../../../io/data.js";
import type { DType } from "../../../runtime/types.js";
import { hasMagic } from "../../common/probe.js";
import type { Hdf5Dataset } from "./hdf5.js";

/** By their numbers. */
const CLASSES = [
  "integer",
  "float",
  "time",
  "string",
  "bit field",
  "opaque",
  "compound",
  "reference",
  "enum",
  "variable-length",
  "array",
];
/** By their bytes and the bits of their exponents. */
const FLOATS: Record<string, DType> = {
  "2,5": "float16",
  "2,8": "bfloat16",
  "4,8": "float32",
  "8,11": "float64",
};
const COMPACT = 0;
const CONTIGUOUS = 1;
/** A contiguous layout in a header of version 1: its type, its size, flags, then version 3 and class. */
const LAYOUT_START = 0x0018_0008;
const LAYOUT_BYTES = 26;

const readSize = (view: DataView, at: number): number => Number(view.getBigUint64(at, true));

export function readType(view: DataView, at: number): Hdf5Dataset["type"] {
  const kind = CLASSES[view.getUint8(at) & 0xf] ?? "unknown";
  const flags = view.getUint8(at + 1);
  const bytes = view.getUint32(at + 4, true);
  const isNumber = kind === "integer" || kind === "float";
  const isBigEndian = isNumber && bytes > 1 && (flags & 1) !== 0;
  let dtype: DType | undefined;
  if (isNumber && !isBigEndian && view.getUint16(at + 10, true) === 8 * bytes) {
    const isSigned = (flags & 8) !== 0;
    if (kind === "float") dtype = FLOATS[`${bytes},${view.getUint8(at + 13)}`];
    else if ([1, 2, 4, 8].includes(bytes)) dtype = `${isSigned ? "" : "u"}int${8 * bytes}` as DType;
  }
  // h5py writes a bool as an enum of two members.
  if (kind === "enum" && bytes === 1 && flags === 2) dtype = "bool";
  const found = `${isBigEndian ? "big-endian " : ""}${kind} values of ${bytes} bytes`;
  return dtype ? { dtype } : { found, isOpaquePair: kind === "opaque" && bytes === 2 };
}

export function readLayout(view: DataView, at: number): Hdf5Dataset["place"] {
  const version = view.getUint8(at);
  const kind = view.getUint8(at + 1);
  if (version < 3) return "stored in a layout from before HDF5 1.6.3";
  if (kind === COMPACT) return { offset: at + 4, size: view.getUint16(at + 2, true) };
  if (kind !== CONTIGUOUS) return "chunked or compressed; `h5repack -l CONTI` undoes that";
  const place = { offset: readSize(view, at + 2), size: readSize(view, at + 10) };
  if (place.size === 0) return { offset: 0, size: 0 };
  return Number.isSafeInteger(place.offset) ? place : "never written, or kept in another file";
}

/** Whether the attribute at `at` has a name that starts so. Version 3 has one more byte before it. */
export function isAttribute(buffer: ArrayBuffer, at: number, start: string): boolean {
  const message = new Uint8Array(buffer, at, Math.min(start.length + 9, buffer.byteLength - at));
  return hasMagic(message, start, message[0] === 3 ? 9 : 8);
}

/** The places that bytes which look like layout messages, from `start` to `end`, point at. */
export function findExtents(buffer: ArrayBuffer, start: number, end: number): Range[] {
  const view = new DataView(buffer);
  const extents: Range[] = [];
  for (let at = Math.max(0, start - LAYOUT_BYTES); at + LAYOUT_BYTES < end; at++) {
    if (view.getUint32(at, true) !== LAYOUT_START || view.getUint8(at + 8) !== 3) continue;
    const place = readLayout(view, at + 8);
    const isExtent = typeof place === "object" && view.getUint8(at + 9) === CONTIGUOUS;
    if (isExtent && place.offset + place.size <= buffer.byteLength) extents.push(place);
  }
  return extents;
}
