// The files on a web server as a tree. They are read by range requests where the server allows,
// and otherwise downloaded once.
import { quote, TensorProtoError } from "../runtime/errors.js";
import { allocate, cutShort, Data, ioError } from "./data.js";
import type { Session } from "./session.js";
import { spool } from "./spool.js";
import { ChunkStream, type Stream } from "./stream.js";
import type { Kind, Tree } from "./tree.js";
import { Turns } from "./turns.js";
import { type ReadNow, type Stamp, Version } from "./version.js";

/** A request costs about as much as this many bytes, so less is never asked for. */
const BLOCK_BYTES = 1 << 16;
const REQUESTS_AT_ONCE = 6;
/** Object stores answer 403 for a missing file, unless the reader may list the bucket. */
const ABSENT = [403, 404, 410];

export function checkStatus(response: Response, name: string): void {
  if (response.ok) return;
  void response.body?.cancel().catch(() => undefined);
  const answer = `${response.status} ${response.statusText}`.trim();
  throw new TensorProtoError(
    ABSENT.includes(response.status) ? "NOT_FOUND" : "IO_ERROR",
    `the server answered ${quote(answer)} for ${quote(name)}`,
  );
}

export function bodyOf(session: Session, name: string, response: Response): ChunkStream {
  checkStatus(response, name);
  return new ChunkStream(session, name, response.body ?? new Blob().stream());
}

/** Undefined for any answer but a part of the file's own bytes, out of a stated total. */
function rangeOf({ status, headers }: Response): { start: number; total: number } | undefined {
  const [, start, total] =
    /^bytes (\d+)-\d+\/(\d+)$/i.exec(headers.get("content-range") ?? "") ?? [];
  const isEncoded = (headers.get("content-encoding") ?? "identity") !== "identity";
  if (status !== 206 || total === undefined || isEncoded) return undefined;
  return { start: Number(start), total: Number(total) };
}

const markOf = ({ headers }: Response): string =>
  headers.get("etag") ?? headers.get("last-modified") ?? "";

class RemoteFile {
  #block = { start: 0, bytes: new Uint8Array(0) as Uint8Array };
  /** Without the query, which may be a secret. */
  readonly name: string;

  constructor(
    readonly session: Session,
    readonly url: URL,
    readonly turns: Turns,
  ) {
    this.name = url.origin + url.pathname;
  }

  async request(range?: { offset: number; size: number }): Promise<Response> {
    const headers = range && { range: `bytes=${range.offset}-${range.offset + range.size - 1}` };
    try {
      return await fetch(this.url, { headers, signal: this.session.signal });
    } catch (error) {
      this.session.check();
      // Node says only "fetch failed", and keeps the reason in the cause.
      throw ioError(this.name, (error as Error).cause ?? error);
    }
  }

  async open(): Promise<Data> {
    const { session, name } = this;
    let response = await this.turns.take(() => this.request({ offset: 0, size: BLOCK_BYTES }));
    const range = rangeOf(response);
    if (range?.start !== 0) {
      // An empty file has no range to give, and a page may not be shown the range's header.
      if (response.status === 206 || response.status === 416) {
        await response.body?.cancel();
        response = await this.request();
      }
      return spool(session, name, bodyOf(session, name, response));
    }
    const head = allocate(Math.min(BLOCK_BYTES, range.total));
    this.#block = { start: 0, bytes: head.subarray(0, await this.#receive(response, 0, head)) };
    const stamp = { size: range.total, mark: markOf(response) };
    const version = await Version.of(name, stamp, async (offset, size) =>
      (this.#cached(offset, size) ?? (await this.#readNow(offset, size))).slice(),
    );
    const fill = (target: Uint8Array, offset: number): Promise<void> =>
      this.turns.take(() => this.#fill(version, target, offset));
    return new Data(session, name, stamp.size, fill, BLOCK_BYTES);
  }

  #cached(offset: number, size: number): Uint8Array | undefined {
    const { start, bytes } = this.#block;
    const isInside = offset >= start && offset + size <= start + bytes.length;
    return isInside ? bytes.subarray(offset - start, offset - start + size) : undefined;
  }

  async #fill(version: Version, target: Uint8Array, offset: number): Promise<void> {
    const cached = this.#cached(offset, target.length);
    if (cached) return target.set(cached);
    const isSmall = target.length < BLOCK_BYTES;
    const bytes = isSmall ? allocate(Math.min(BLOCK_BYTES, version.opened.size - offset)) : target;
    for (const stamp of await this.#fetch(bytes, offset)) await version.check(stamp, this.#readNow);
    if (!isSmall) return;
    this.#block = { start: offset, bytes };
    target.set(bytes.subarray(0, target.length));
  }

  readonly #readNow: ReadNow = async (offset, size) => {
    const bytes = allocate(size);
    await this.#fetch(bytes, offset);
    return bytes;
  };

  /** Asks again for as long as the server gives a part. Gives what each answer says of the file. */
  async #fetch(target: Uint8Array, offset: number): Promise<Stamp[]> {
    const stamps: Stamp[] = [];
    for (let filled = 0; filled < target.length;) {
      const rest = target.subarray(filled);
      const wanted = offset + filled;
      const response = await this.request({ offset: wanted, size: rest.length });
      // The range lay in the file when it was opened.
      if (response.status === 416) throw cutShort(this.name, wanted);
      checkStatus(response, this.name);
      const length = Number(response.headers.get("content-length") ?? NaN);
      const range = response.status === 200 ? { start: 0, total: length } : rangeOf(response);
      if (!range || range.start > wanted || Number.isNaN(range.total)) {
        await response.body?.cancel();
        throw ioError(this.name, new Error("the server did not give the range that was asked for"));
      }
      stamps.push({ size: range.total, mark: markOf(response) });
      const count = await this.#receive(response, wanted - range.start, rest);
      if (count === 0) throw cutShort(this.name, wanted);
      filled += count;
    }
    return stamps;
  }

  /** Passes `unwanted` bytes of an answer, and gives the number that it then put in `target`. */
  async #receive(response: Response, unwanted: number, target: Uint8Array): Promise<number> {
    const body = bodyOf(this.session, this.name, response);
    try {
      const scratch = allocate(Math.min(unwanted, BLOCK_BYTES));
      while (body.position < unwanted) {
        if ((await body.fill(scratch.subarray(0, unwanted - body.position))) === 0) return 0;
      }
      const count = await body.fill(target);
      // Reading on to the end of a part keeps the connection for the next request.
      if (response.status === 206) await body.next();
      return count;
    } finally {
      await body.close();
    }
  }
}

function decodePart(part: string): string {
  try {
    return decodeURIComponent(part).replaceAll("/", "%2F");
  } catch {
    return part;
  }
}

/** A server lists no folders, so only files that are named, or that those name, are found. */
export class HttpTree implements Tree {
  /** The path of the URL that was given. */
  readonly path: string;
  readonly #turns = new Turns(REQUESTS_AT_ONCE);
  readonly #opened = new Map<string, Promise<Data>>();

  constructor(
    readonly session: Session,
    readonly url: URL,
  ) {
    this.path = url.pathname.split("/").map(decodePart).join("/");
  }

  async kindOf(path: string): Promise<Kind | undefined> {
    if (path.endsWith("/")) return "folder";
    try {
      await this.open(path);
      return "file";
    } catch (error) {
      if (error instanceof TensorProtoError && error.code === "NOT_FOUND") return undefined;
      throw error;
    }
  }

  list(): string[] {
    return [];
  }

  /** The parts that a path shares with the given URL keep their spelling, and so does the query. */
  sourceOf(path: string): URL {
    const given = this.url.pathname.split("/");
    const url = new URL(this.url);
    url.pathname = path
      .split("/")
      .map((part, i) => (decodePart(given[i] ?? "") === part ? given[i] : encodeURIComponent(part)))
      .join("/");
    return url;
  }

  open(path: string): Promise<Data> {
    const data = this.#opened.get(path) ?? this.#fileAt(path).open();
    this.#opened.set(path, data);
    return data;
  }

  async stream(path: string): Promise<Stream> {
    const file = this.#fileAt(path);
    return bodyOf(this.session, file.name, await file.request());
  }

  #fileAt(path: string): RemoteFile {
    return new RemoteFile(this.session, this.sourceOf(path), this.#turns);
  }
}
