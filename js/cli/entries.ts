// How the command names an entry, in its messages and in JSON.
import type { Entry } from "../entry/files.js";
import { formatSlice } from "../entry/index.js";
import { oneLine } from "../present/words.js";
import { byteCount, elementCount, PLACES, placesOf, realName } from "../present/entries.js";

/** The options that would tell two entries apart. */
export function distinguishing(a: Entry, b: Entry): string[] {
  return [["source", "source"] as const, ...PLACES]
    .filter(([key]) => a[key] !== b[key])
    .map(([, option]) => `--${option}`);
}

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
