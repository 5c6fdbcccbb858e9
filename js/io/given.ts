// The files that a user hands over, as a tree: bytes, Blobs, ByteSources and streams.
import { quote, TensorProtoError, unexpected } from "../base/errors.js";
import { checkBytes, checkInteger, isBytes } from "../base/check.js";
import { type ByteSource, Data } from "./data.js";
import { shownUrl } from "./faults.js";
import { bodyOf } from "./http.js";
import type { Session } from "./session.js";
import { spool } from "./spool.js";
import { type Chunks, ChunkStream, DataStream, type Stream } from "./stream.js";
import { asFolder, type Kind, type Tree } from "./tree.js";

/** A stream, which is not touched until it is read. */
interface Pipe {
  name: string;
  start(): ChunkStream;
}

type GivenFile = Data | Pipe;

/** Undefined for a value that is no file. Kinds are told by their methods, to hold across realms. */
export function givenFile(session: Session, source: unknown): GivenFile | undefined {
  if (isBytes(source)) return Data.ofBytes(session, "", checkBytes(source));
  const given = Object(source) as Partial<File & ByteSource & Response & ReadableStream>;
  const name = String(given.webkitRelativePath || (given.name ?? ""));
  if (typeof given.slice === "function" && typeof given.size === "number" && !given.read) {
    return Data.ofBlob(session, name, source as Blob);
  }
  if (typeof given.read === "function" && "size" in given) {
    const size = checkInteger(given.size, "a source's size", 0);
    const read: ByteSource["read"] = (...range) => (source as ByteSource).read(...range);
    return Data.ofSource(session, { name, size, read });
  }
  if (typeof given.arrayBuffer === "function" && "ok" in given) {
    const address = shownUrl(String(given.url));
    const start = (): ChunkStream => bodyOf(session, address, source as Response);
    return { name: address.replace(/.*\//s, ""), start };
  }
  if (typeof given.getReader === "function" || Symbol.asyncIterator in given) {
    return { name, start: () => new ChunkStream(session, name, source as Chunks) };
  }
  return undefined;
}

export class GivenTree implements Tree {
  readonly #files = new Map<string, GivenFile>();
  readonly #sources = new Map<string, unknown>();
  readonly #folders = new Map<string, Set<string>>();
  readonly #spooled = new Map<Pipe, Promise<Data>>();

  constructor(
    readonly session: Session,
    sources: unknown[],
  ) {
    for (const source of sources) {
      const file =
        givenFile(session, source) ??
        unexpected("a list of only paths and URLs, or of only Files and ByteSources", source);
      const path = file.name.replace(/^(\.?\/)+/, "");
      this.#add(path, file);
      this.#sources.set(path, source);
    }
  }

  get paths(): string[] {
    return [...this.#files.keys()];
  }

  #add(path: string, file: GivenFile): void {
    if (this.#files.has(path)) {
      throw new TensorProtoError(
        "INVALID_ARGUMENT",
        `expected files with different names, found two named ${quote(path)}`,
      );
    }
    this.#files.set(path, file);
    let folder = "";
    for (const name of path.split("/")) {
      this.#folders.set(folder, (this.#folders.get(folder) ?? new Set<string>()).add(name));
      folder += `${name}/`;
    }
  }

  kindOf(path: string): Promise<Kind | undefined> {
    const file = this.#files.get(path);
    if (file) return Promise.resolve(file instanceof Data ? "file" : "pipe");
    return Promise.resolve(this.#folders.has(asFolder(path)) ? "folder" : undefined);
  }

  list(folder: string): string[] {
    return [...(this.#folders.get(folder) ?? [])];
  }

  sourceOf(path: string): unknown {
    return this.#sources.get(path);
  }

  async open(path: string): Promise<Data> {
    const file = this.#files.get(path);
    if (!file) throw new TensorProtoError("NOT_FOUND", `${quote(path)} is not among the files`);
    if (file instanceof Data) return file;
    const data = this.#spooled.get(file) ?? spool(this.session, file.name, file.start());
    this.#spooled.set(file, data);
    return data;
  }

  async stream(path: string): Promise<Stream> {
    const file = this.#files.get(path);
    const isUntouched = file && !(file instanceof Data) && !this.#spooled.has(file);
    return isUntouched ? file.start() : new DataStream(await this.open(path));
  }
}
