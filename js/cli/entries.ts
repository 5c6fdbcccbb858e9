// What can be said of an entry without reading it.
import type { Entry } from "../entry/files.js";
import { dtypeInfo, formatSlice } from "../entry/index.js";
import { oneLine } from "../present/words.js";

/** The keys that tell entries of one name apart, each with its option. */
const PLACES = [
  ["file", "file"],
  ["record", "record"],
  ["step", "step"],
  ["index", "index"],
  ["metaGraph", "meta-graph"],
  ["function", "function"],
  ["signature", "signature"],
] as const;

export function elementCount({ shape }: Entry): number {
  return shape.includes(0) ? 0 : shape.reduce((count, size) => count * size, 1);
}

/** The size in memory, if the dtype has a fixed width. */
export function byteCount(entry: Entry): number | null {
  const width = entry.dtype && dtypeInfo(entry.dtype).bytesPerElement;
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

/** The name that it had in its model, or else the one that the file has for it. */
export const realName = ({ name, aliases }: Entry): string => aliases?.[0] ?? name;

/** Empty for a file's lone, nameless tensor. */
export function labelOf(entry: Entry): string {
  const name = oneLine(realName(entry));
  // Real names need not differ, but keys do.
  const key = realName(entry) === entry.name ? [] : [oneLine(entry.name)];
  const places = [...key, ...placesOf(entry)].join(", ");
  return name && places ? `${name} (${places})` : name + places;
}

export function entryJson(entry: Entry): object {
  const { name, aliases, source, dtype, shape, wallTime, plugin, slices, quantization, error } =
    entry;
  return {
    name,
    aliases,
    source,
    dtype,
    shape,
    elements: elementCount(entry),
    bytes: byteCount(entry),
    ...Object.fromEntries(PLACES.map(([key]) => [key, entry[key]])),
    wallTime,
    plugin,
    slices: slices?.map((slice) => formatSlice(slice)),
    quantization,
    error: error?.message,
  };
}
