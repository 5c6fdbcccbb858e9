// The names that an entry answers to.
import type { Entry } from "./types.js";

const ATTRIBUTE = /\/\.ATTRIBUTES\/[^/]*$/;

/** A checkpoint's key without the ending that all of them have. */
export const shortName = (name: string): string => name.replace(ATTRIBUTE, "");

/** Besides its own. */
export function otherNames({ name, aliases = [] }: Entry): string[] {
  return ATTRIBUTE.test(name) ? [...aliases, shortName(name)] : aliases;
}

/** The entries that a file holds only as a second copy of another, and that other. */
export const originals = /* @__PURE__ */ new WeakMap<Entry, Entry>();
