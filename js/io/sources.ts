// Turns whatever a user gives as a source into places in trees.
import { TensorProtoError, unexpected } from "../base/errors.js";
import type { Bytes } from "../base/types.js";
import type { ByteSource } from "./data.js";
import { DiskTree } from "./disk.js";
import { givenFile, GivenTree } from "./given.js";
import { HttpTree } from "./http.js";
import { absolutePath } from "./node.js";
import type { Session } from "./session.js";
import { asFolder, split, type Tree } from "./tree.js";

/**
 * In Node, a path or `file:` URL: of a file, a folder or a checkpoint prefix, or a glob. Anywhere:
 * an `http:` or `https:` URL, bytes, a Blob, a ByteSource, a stream or a Response. Or a list of
 * paths and URLs, or of the Files or ByteSources of a folder.
 */
export type FileSource =
  | string
  | URL
  | Bytes
  | Blob
  | ByteSource
  | ReadableStream<Uint8Array>
  | AsyncIterable<Uint8Array>
  | Response
  | Iterable<string | URL | File | ByteSource>;

/** A file, a folder or a prefix that the user has named. It need not exist. */
export interface Place {
  tree: Tree;
  path: string;
  /** A glob stands for it. */
  isMatch?: boolean;
}

export interface Places {
  places: Place[];
  /** The folder that holds them all, from which the paths that users see are taken. */
  base: string;
  /** The user has named one thing, with neither a list nor a glob. */
  isOneName: boolean;
}

export const isPattern = (path: string): boolean => /[*?[{]/.test(path);

/** As in a shell, a pattern that ends with a slash stands only for folders. */
async function pathsFor(tree: Tree, address: string | URL): Promise<Place[]> {
  const path = absolutePath(address);
  if (!isPattern(path) || (await tree.kindOf(path)) !== undefined) return [{ tree, path }];
  const { expand } = await import("./glob.js");
  const places: Place[] = [];
  for (const each of await expand(tree, path)) {
    const fits = !String(address).endsWith("/") || (await tree.kindOf(each)) === "folder";
    if (fits) places.push({ tree, path: each, isMatch: true });
  }
  return places.length > 0 ? places : [{ tree, path }];
}

const isAddress = (value: unknown): value is string | URL =>
  typeof value === "string" || value instanceof URL;

async function placesAt(session: Session, addresses: (string | URL)[]): Promise<Place[]> {
  const found: Place[][] = [];
  let disk: Tree | undefined;
  for (const address of addresses) {
    if (typeof address !== "string" && /^https?:$/.test(address.protocol)) {
      const tree = new HttpTree(session, address);
      found.push([{ tree, path: tree.path }]);
      continue;
    }
    found.push(await pathsFor((disk ??= new DiskTree(session)), address));
  }
  return found.flat();
}

function placeOfFiles(session: Session, sources: unknown[]): Place {
  const tree = new GivenTree(session, sources);
  const [first, second] = tree.paths;
  if (first === undefined)
    throw new TensorProtoError("NOT_FOUND", "expected at least one file, found none");
  // The files of a dropped folder all start with its name.
  return { tree, path: second === undefined ? first : sharedFolder(tree.paths) };
}

function sharedFolder(paths: string[]): string {
  let [folder] = split(paths[0] ?? "");
  for (const path of paths) {
    while (!path.startsWith(folder)) [folder] = split(folder.slice(0, -1));
  }
  return folder;
}

async function placesOf(session: Session, source: unknown): Promise<Place[]> {
  if (isAddress(source)) return placesAt(session, [source]);
  if (givenFile(session, source)) return [placeOfFiles(session, [source])];
  if (!(Symbol.iterator in Object(source))) {
    unexpected("a path, a URL, bytes, a Blob, a ByteSource, a stream or a list of files", source);
  }
  const items = [...(source as Iterable<unknown>)];
  if (items.length > 0 && items.every(isAddress)) return placesAt(session, items);
  return [placeOfFiles(session, items)];
}

export async function resolveSource(session: Session, source: unknown): Promise<Places> {
  session.check();
  const places = await placesOf(session, source);
  const [first] = places;
  const isOneFolder =
    places.length === 1 &&
    first !== undefined &&
    !(first.tree instanceof HttpTree) &&
    (await first.tree.kindOf(first.path)) === "folder";
  const base = isOneFolder ? asFolder(first.path) : sharedFolder(places.map(({ path }) => path));
  return { places, base, isOneName: places.length === 1 && !first?.isMatch };
}
