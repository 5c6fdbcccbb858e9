// The real names of an object-based checkpoint's variables.
import type { Row } from "../../listing/rows.js";
import type { ObjectGraph } from "./routes.js";

export const OBJECT_GRAPH = "_CHECKPOINTABLE_OBJECT_GRAPH";

/** A Keras 3 export saves each variable once more under this. */
const COPIES = "_all_variables/";

/** For each key its names, the best one first. */
export function aliasesOf(graph: ObjectGraph): Map<string, string[]> {
  const aliases = new Map<string, string[]>();
  for (const { key, name } of graph.aliases) {
    const names = aliases.get(key) ?? [];
    if (!names.includes(name)) aliases.set(key, [...names, name]);
  }
  return aliases;
}

const isLikeSeed = ({ dtype, shape }: Row): boolean => dtype === "int64" && String(shape) === "2";

/** Pairs the copies in a Keras 3 export with the variables of the same name and checksum. */
export class Copies {
  readonly #waiting = new Map<string, Row[]>();

  /** Whether any row has been a copy. Its `copyOf` is set only when its original comes. */
  get hasAny(): boolean {
    return this.#waiting.size > 0;
  }

  /** The copies come first, as their keys sort so. */
  note(row: Row): void {
    if (row.parts) return;
    const identity = JSON.stringify([row.aliases?.[0], row.dtype, row.shape, row.checksum]);
    const copies = this.#waiting.get(identity);
    if (row.name.startsWith(COPIES)) {
      this.#waiting.set(identity, [...(copies ?? []), row]);
      return;
    }
    const copy = copies?.shift();
    if (copy) copy.copyOf = row.name;
    // The names are lost with the end of a shard. A seed then shows by its type, and has no copy.
    else if (!row.aliases && this.hasAny && isLikeSeed(row)) row.isWeight = false;
  }
}
