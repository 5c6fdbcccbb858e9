// The files on a web server as a tree. They are read by range requests where the server allows,
// and otherwise downloaded once.
import { quote, TensorProtoError } from "../base/errors.js";
import { allocate, cutShort, Data } from "./data.js";
import { naming } from "./faults.js";
import { type Claims, claimsOf, Download, hasSameMark, rangeOf } from "./http-download.js";
import { checkStatus, discard, Requester } from "./http-request.js";
import { isWebPage } from "./magic.js";
import type { Session } from "./session.js";
import { spool } from "./spool.js";
import { ChunkStream, type Stream } from "./stream.js";
import type { Kind, Tree } from "./tree.js";
import { Turns } from "./turns.js";
import { type ReadNow, type Stamp, Version } from "./version.js";

/** A request costs about as much as this many bytes, so less is never asked for. */
const BLOCK_BYTES = 1 << 16;
const REQUESTS_AT_ONCE = 6;

export function bodyOf(session: Session, name: string, response: Response): ChunkStream {
  checkStatus(response, name);
  return new ChunkStream(session, name, response.body ?? new Blob().stream());
}

/** `response` is the answer to a request for all of the file. */
function wholeOf(requester: Requester, response: Response): ChunkStream {
  const { session, name } = requester;
  checkStatus(response, name);
  return new ChunkStream(session, name, new Download(requester, 0, Infinity, response));
}

class RemoteFile {
  #block = { start: 0, bytes: new Uint8Array(0) as Uint8Array };
  /** What the first answer has said of the file. */
  #opened: Claims = {};

  constructor(
    readonly requester: Requester,
    readonly turns: Turns,
  ) {}

  async open(): Promise<Data> {
    const { session, name } = this.requester;
    let response = await this.turns.take(() => this.requester.request(0, BLOCK_BYTES));
    const range = rangeOf(response);
    if (range?.start !== 0) {
      // An empty file has no range to give, and a page may not be shown the range's header.
      if (response.status === 206 || response.status === 416) {
        discard(response);
        response = await this.requester.request();
      }
      return spool(session, name, wholeOf(this.requester, response));
    }
    this.#opened = claimsOf(response);
    const head = allocate(Math.min(BLOCK_BYTES, range.total));
    const stamps = await this.#fetch(head, 0, response);
    this.#block = { start: 0, bytes: head };
    const version = await Version.of(name, this.#stampOf(this.#opened), async (offset, size) =>
      (this.#cached(offset, size) ?? (await this.#readNow(offset, size))).slice(),
    );
    for (const stamp of stamps) await version.check(stamp, this.#readNow);
    const fill = (target: Uint8Array, offset: number): Promise<void> =>
      this.turns.take(() => this.#fill(version, target, offset));
    return new Data(session, name, range.total, fill, BLOCK_BYTES);
  }

  #stampOf(claims: Claims): Stamp {
    const mark = hasSameMark(this.#opened, claims) ? "" : String(claims.tag ?? claims.time);
    return { size: claims.size ?? (this.#opened.size as number), mark };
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

  /** Gives what each answer has said of the file. */
  async #fetch(target: Uint8Array, offset: number, first?: Response): Promise<Stamp[]> {
    const { session, name } = this.requester;
    const download = new Download(this.requester, offset, offset + target.length, first);
    const body = new ChunkStream(session, name, download);
    try {
      const count = await body.fill(target);
      if (count < target.length) throw cutShort(name, offset + count);
      await body.next();
    } finally {
      await body.close();
    }
    return download.claims.map((claims) => this.#stampOf(claims));
  }
}

/** Firebase and Google's storage API spell the slashes of an object's name as %2F. */
const SLASH = /\/|%2F/gi;

function decodePart(part: string): string {
  try {
    return decodeURIComponent(part);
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
    this.path = url.pathname.split(SLASH).map(decodePart).join("/");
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

  /** What a path shares with the given URL keeps its spelling, and so does the query. */
  sourceOf(path: string): URL {
    const given = this.url.pathname.split(SLASH);
    const slashes = this.url.pathname.match(SLASH) ?? [];
    const spelled = path.split("/").map((part, i) => {
      const slash = i === 0 ? "" : (slashes[i - 1] ?? slashes.at(-1));
      return `${slash}${decodePart(given[i] ?? "") === part ? (given[i] ?? "") : encodeURIComponent(part)}`;
    });
    const url = new URL(this.url);
    url.pathname = spelled.join("");
    return url;
  }

  open(path: string): Promise<Data> {
    let data = this.#opened.get(path);
    if (!data) {
      data = this.#openAnew(path);
      this.#opened.set(path, data);
      // A failure may pass, so it is not kept.
      data.catch(() => this.#opened.delete(path));
    }
    return data;
  }

  /** The host of a single-page site answers with its index.html for every file that it lacks. */
  async #openAnew(path: string): Promise<Data> {
    const requester = this.#requesterOf(path);
    const data = await new RemoteFile(requester, this.#turns).open();
    // The file that the user named is left for the formats to refuse, as one on a disk would be.
    if (path === this.path || !isWebPage(await data.read(0, Math.min(data.size, BLOCK_BYTES)))) {
      return data;
    }
    const message = `the server sent a web page in place of ${quote(requester.name)}`;
    throw naming(requester.name, new TensorProtoError("NOT_FOUND", message));
  }

  async stream(path: string): Promise<Stream> {
    const requester = this.#requesterOf(path);
    return wholeOf(requester, await requester.request());
  }

  #requesterOf(path: string): Requester {
    return new Requester(this.session, this.sourceOf(path));
  }
}
