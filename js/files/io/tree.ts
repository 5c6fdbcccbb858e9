// The files that a source gives access to: the disk, or those that the user has handed over.
import { quote, TensorProtoError, unexpected } from "../../errors.js";
import { checkBytes, checkInteger, isBytes } from "../../runtime/check.js";
import { Data, type Session } from "./data.js";
import { openDisk } from "./disk.js";
import type { ByteSource } from "../types.js";

/** Paths have `/` between their parts. A folder's is empty or ends with `/`. */
export interface Tree {
  kindOf(path: string): "file" | "folder" | undefined;
  /** The names of the files and folders in a folder; none if there is no such folder. */
  list(folder: string): string[];
  open(path: string): Promise<Data>;
}

function dataOf(session: Session, source: unknown): Data | undefined {
  if (isBytes(source)) return Data.ofBytes(session, "", checkBytes(source));
  const given = Object(source) as Partial<File & ByteSource>;
  const name = String(given.webkitRelativePath || (given.name ?? ""));
  let read: ByteSource["read"];
  if (typeof given.arrayBuffer === "function" && typeof given.slice === "function") {
    read = async (offset, length) =>
      new Uint8Array(await (source as Blob).slice(offset, offset + length).arrayBuffer());
  } else if (typeof given.read === "function" && "size" in given) {
    read = (offset, length) => (source as ByteSource).read(offset, length);
  } else {
    return undefined;
  }
  const size = checkInteger(given.size, "a source's size", 0);
  return Data.ofSource(session, { name, size, read });
}

function treeOf(files: Data[]): Tree {
  const byPath = new Map<string, Data>();
  for (const file of files) {
    const path = pathOf(file);
    if (byPath.has(path)) {
      throw new TensorProtoError(
        "INVALID_ARGUMENT",
        `expected files with different names, found two named ${quote(path)}`,
      );
    }
    byPath.set(path, file);
  }
  const list = (folder: string): string[] => {
    const inside = [...byPath.keys()].filter((path) => path.startsWith(folder));
    return [...new Set(inside.map((path) => path.slice(folder.length).replace(/\/.*/s, "")))];
  };
  return {
    kindOf: (path) =>
      byPath.has(path) ? "file" : list(path && `${path}/`).length > 0 ? "folder" : undefined,
    list,
    open: (path) => Promise.resolve(byPath.get(path) as Data),
  };
}

const pathOf = ({ name }: Data): string => name.replace(/^(\.?\/)+/, "");

/** The tree behind a source, and the path in it that the user means. */
export function openTree(session: Session, source: unknown): { tree: Tree; path: string } {
  if (typeof source === "string" || source instanceof URL) return openDisk(session, source);
  const single = dataOf(session, source);
  if (!single && !(Symbol.iterator in Object(source))) {
    unexpected("a path, bytes, a Blob, a ByteSource or a list of files", source);
  }
  const files = single
    ? [single]
    : Array.from(
        source as Iterable<unknown>,
        (item) => dataOf(session, item) ?? unexpected("a File or a ByteSource in the list", item),
      );
  const [first] = files;
  if (!first) throw new TensorProtoError("NOT_FOUND", "expected at least one file, found none");
  return { tree: treeOf(files), path: files.length === 1 ? pathOf(first) : "" };
}
