// Files by their paths, wherever they are: on a disk, on a server, or handed over by the user.
import { TensorProtoError } from "../base/errors.js";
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
  /** Differs after any write to a file, and costs less than opening it. */
  markOf?(path: string): string | undefined;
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

/** What operating systems, editors and tools leave in folders, and our own drafts. */
const CLUTTER =
  /^(?:\.(?:git\w*|hg|svn|DS_Store|ipynb_checkpoints|[_#].*|.*\.(?:crc|swp|tmp))|Thumbs\.db|desktop\.ini|__MACOSX|.*[:\uf03a]Zone\.Identifier)$/s;

/** The names in a folder that someone has put there, in natural order. */
export const namesIn = (tree: Tree, folder: string): string[] =>
  inNaturalOrder(tree.list(folder).filter((name) => !CLUTTER.test(name)));

export const isHidden = (name: string): boolean => name.startsWith(".");

export const visibleNames = (tree: Tree, folder: string): string[] =>
  namesIn(tree, folder).filter((name) => !isHidden(name));

/** A folder that links lead to is entered at most this often, which bounds a maze of links. */
const MAX_VISITS = 8;

/** Something that lies under a folder, and is no folder that could be entered. */
export interface Sighting {
  path: string;
  /** Its name, or that of a folder on the way, starts with a dot. */
  isHidden: boolean;
  /** A link on the way leads to a folder that has another path, which is the better one. */
  isRepeat: boolean;
  isPipe?: boolean;
  /** Why it cannot be opened. */
  fault?: TensorProtoError;
}

interface Visit {
  path: string;
  identity: string;
  parent?: Visit;
  isLinked: boolean;
  isHidden: boolean;
}

const isWithin = (visit: Visit | undefined, identity: string): boolean =>
  visit !== undefined && (visit.identity === identity || isWithin(visit.parent, identity));

class Survey {
  readonly #tree: Tree;
  readonly #seen: { visit: Visit; sighting: Omit<Sighting, "isRepeat"> }[] = [];
  readonly #visits = new Map<string, Visit[]>();

  constructor(tree: Tree) {
    this.#tree = tree;
  }

  get sightings(): Sighting[] {
    return this.#seen.map(({ visit, sighting }) => {
      const visits = this.#visits.get(visit.identity) as Visit[];
      const best = visits.find(({ isLinked }) => !isLinked) ?? visits[0];
      return { ...sighting, isRepeat: visit !== best };
    });
  }

  async enter(path: string, parent?: Visit, name = ""): Promise<void> {
    const identity = asFolder(this.#tree.identityOf?.(path) ?? path);
    const isLinked = !!parent && (parent.isLinked || identity !== `${parent.identity}${name}/`);
    const visits = this.#visits.get(identity) ?? [];
    if (isWithin(parent, identity) || (isLinked && visits.length >= MAX_VISITS)) return;
    const visit = {
      path,
      identity,
      parent,
      isLinked,
      isHidden: parent?.isHidden || isHidden(name),
    };
    this.#visits.set(identity, [...visits, visit]);
    for (const each of namesIn(this.#tree, path)) await this.#look(visit, each);
  }

  async #look(visit: Visit, name: string): Promise<void> {
    const sighting = { path: visit.path + name, isHidden: visit.isHidden || isHidden(name) };
    const note = (more = {}): unknown =>
      this.#seen.push({ visit, sighting: { ...sighting, ...more } });
    try {
      const kind = await this.#tree.kindOf(sighting.path);
      if (kind === "folder") await this.enter(`${sighting.path}/`, visit, name);
      else if (kind !== undefined) note({ isPipe: kind === "pipe" });
      // A file that a writer has just removed is no fault.
      else if (this.#tree.list(visit.path).includes(name)) note({ fault: cannotOpen(name) });
    } catch (fault) {
      if (!(fault instanceof TensorProtoError)) throw fault;
      note({ fault });
    }
  }
}

function cannotOpen(name: string): TensorProtoError {
  const cause = /\ufffd/.test(name)
    ? "its name is not UTF-8: rename it"
    : "it is a link to something that is not there";
  return new TensorProtoError("NOT_FOUND", `it cannot be opened, as ${cause}`);
}

/** All that lies under a folder, at any depth and in natural order. */
export async function survey(tree: Tree, folder: string): Promise<Sighting[]> {
  const all = new Survey(tree);
  await all.enter(folder);
  return all.sightings;
}

/** The paths of the files under a folder that are not hidden, each once. */
export async function walk(tree: Tree, folder: string): Promise<string[]> {
  return (await survey(tree, folder))
    .filter(({ isHidden, isRepeat, isPipe, fault }) => !(isHidden || isRepeat || isPipe || fault))
    .map(({ path }) => path);
}
