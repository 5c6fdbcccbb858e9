// What can be said of an entry without reading it.
import type { Entry } from "../files/index.js";
import { type DType, formatSlice, type NumericArray, tensor } from "../index.js";
import { oneLine } from "./terminal.js";

/** The keys that tell entries of one name apart, each with its option. */
const PLACES = [
  ["record", "record"],
  ["step", "step"],
  ["index", "index"],
  ["metaGraph", "meta-graph"],
  ["function", "function"],
  ["signature", "signature"],
] as const;

const widths = new Map<DType | null, number | null>(
  [null, "string" as const, "variant" as const, "resource" as const].map((dtype) => [dtype, null]),
);

export function elementCount({ shape }: Entry): number {
  return shape.includes(0) ? 0 : shape.reduce((count, size) => count * size, 1);
}

/** The size in memory, if the dtype has a fixed width. */
export function byteCount(entry: Entry): number | null {
  const { dtype } = entry;
  if (dtype !== null && !widths.has(dtype)) {
    const { BYTES_PER_ELEMENT } = tensor([], { dtype }).data as NumericArray;
    widths.set(dtype, BYTES_PER_ELEMENT * (dtype.startsWith("complex") ? 2 : 1));
  }
  const width = widths.get(dtype);
  return width ? width * elementCount(entry) : null;
}

/** Such as `["record 3", "step 1"]`. */
export function placesOf(entry: Entry): string[] {
  return PLACES.flatMap(([key, option]) =>
    entry[key] === undefined ? [] : [oneLine(`${option} ${entry[key]}`)],
  );
}

/** The options that would tell two entries apart. */
export function distinguishing(a: Entry, b: Entry): string[] {
  return [["source", "source"] as const, ...PLACES]
    .filter(([key]) => a[key] !== b[key])
    .map(([, option]) => `--${option}`);
}

/** Empty for a file's lone, nameless tensor. */
export function labelOf(entry: Entry): string {
  const places = placesOf(entry).join(", ");
  return entry.name && places ? `${oneLine(entry.name)} (${places})` : oneLine(entry.name) + places;
}

export function entryJson(entry: Entry): object {
  const { name, source, dtype, shape, wallTime, plugin, slices, error } = entry;
  return {
    name,
    source,
    dtype,
    shape,
    elements: elementCount(entry),
    bytes: byteCount(entry),
    ...Object.fromEntries(PLACES.map(([key]) => [key, entry[key]])),
    wallTime,
    plugin,
    slices: slices?.map((slice) => formatSlice(slice)),
    error: error?.message,
  };
}
