import { parse } from "../../../wasm/files-module.js";
import type { Data } from "../../../io/data.js";
import type { Cover } from "../../listing/storage.js";

/**
 * Covers edits that each replace a whole message inside the file's. `load` gives the file's bytes,
 * in which the values may be missing.
 */
export function lengthsCover(data: Data, load: () => Promise<Uint8Array>): Cover {
  return async (splices) => {
    const resized = splices
      .filter(({ size, content }) => size !== content.size)
      .map(({ offset, size, content }) => ({ offset, size, newSize: content.size }));
    if (resized.length === 0) return [];
    const prefixes = parse(await load(), (wasm, input) => wasm.restateLengths(...input, resized));
    return prefixes.map((prefix) => ({ ...prefix, data }));
  };
}
