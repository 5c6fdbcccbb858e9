// Files by their paths, wherever they are: on a disk, on a server, or handed over by the user.
import type { Data } from "./data.js";
import type { Stream } from "./stream.js";

/** A pipe is anything that can be read only once, from front to back. */
export type Kind = "file" | "folder" | "pipe";

/** Paths have `/` between their parts. A folder's is empty or ends with `/`. */
export interface Tree {
  kindOf(path: string): Promise<Kind | undefined>;
  /** The names in a folder; none if there is no such folder, or if the tree cannot tell. */
  list(folder: string): string[];
  open(path: string): Promise<Data>;
  /** The same bytes from front to back, which for a pipe or a server keeps nothing. */
  stream(path: string): Promise<Stream>;
  /** The file as a user would give it: a path, a URL, or the very File or ByteSource. */
  sourceOf(path: string): unknown;
  /** The same for every way to one folder, where there are links. */
  identityOf?(folder: string): string;
}

export function split(path: string): [folder: string, name: string] {
  const at = path.lastIndexOf("/") + 1;
  return [path.slice(0, at), path.slice(at)];
}

export const asFolder = (path: string): string =>
  path === "" || path.endsWith("/") ? path : `${path}/`;

/**
 * Where a name that a file states leads from that file's folder, or undefined if it is absolute or
 * leads outside.
 */
export function pathInside(folder: string, name: string): string | undefined {
  if (/^([/\\]|[a-z][a-z\d+.-]*:[/\\])|\0/i.test(name)) return undefined;
  const parts: string[] = [];
  for (const part of name.split(/[/\\]/)) {
    if (part === "..") {
      if (parts.pop() === undefined) return undefined;
    } else if (part !== "" && part !== ".") {
      parts.push(part);
    }
  }
  return parts.length === 0 ? undefined : folder + parts.join("/");
}

const DIGITS = /\d+/g;
const NUMBER_WIDTH = 24;

/** In the order of their characters, but with numbers by value: `run2` comes before `run10`. */
export function inNaturalOrder(names: readonly string[]): string[] {
  const keyed = names.map((name) => ({
    name,
    key: `${name.replace(DIGITS, (digits) => digits.padStart(NUMBER_WIDTH, "0"))}\0${name}`,
  }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ name }) => name);
}

/** What operating systems and editors leave in folders. */
const CLUTTER = /^(?:\..*|Thumbs\.db|desktop\.ini|__MACOSX)$/s;

export const visibleNames = (tree: Tree, folder: string): string[] =>
  inNaturalOrder(tree.list(folder).filter((name) => !CLUTTER.test(name)));

/** The paths of the files under a folder, in natural order. No folder is entered twice. */
export async function walk(
  tree: Tree,
  folder: string,
  entered = new Set<string>(),
): Promise<string[]> {
  const identity = tree.identityOf?.(folder) ?? folder;
  if (entered.has(identity)) return [];
  entered.add(identity);
  const found: string[][] = [];
  for (const name of visibleNames(tree, folder)) {
    const kind = await tree.kindOf(folder + name);
    if (kind === "file") found.push([folder + name]);
    if (kind === "folder") found.push(await walk(tree, `${folder}${name}/`, entered));
  }
  return found.flat();
}
