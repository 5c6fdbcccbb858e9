// The names that an entry answers to.
import type { Entry } from "./types.js";

const ATTRIBUTE = /\/\.ATTRIBUTES\/[^/]*$/;

/** A checkpoint's key without the ending that all of them have. */
export const shortName = (name: string): string => name.replace(ATTRIBUTE, "");

/** The names that an entry has besides `name`. */
export function otherNames({ name, aliases = [] }: Entry): string[] {
  return ATTRIBUTE.test(name) ? [...aliases, shortName(name)] : aliases;
}

/** Whether `copy` is a second copy of the variable that `original` stores. */
export const isCopyOf = (copy: Entry, original: Entry): boolean =>
  copy.copyOf === original.name && copy.file === original.file;
