// What can be said of an entry without reading it.
import { dtypeInfo } from "../core/dtype-info.js";
import type { Entry } from "../files/listing/types.js";
import { byteSize, oneLine, plural } from "./words.js";

/** The keys in which entries of one name can differ, each with the command's option for it. */
export const PLACES = [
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

/** The name that it had in its model, or else the one that the file has for it. */
export const realName = ({ name, aliases }: Entry): string => aliases?.[0] ?? name;

/** Such as "feature, record 3". */
export const placeText = (entry: Entry): string => [entry.source, ...placesOf(entry)].join(", ");

/** Such as "1.2 kB", or "3 strings" where the values have no fixed width. */
export function sizeText(entry: Entry): string {
  const bytes = byteCount(entry);
  return bytes === null ? plural(elementCount(entry), entry.dtype ?? "value") : byteSize(bytes);
}
