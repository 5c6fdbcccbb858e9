// The bytes of a file on a server, from some offset on. If an answer breaks off, or has only a
// part, the rest is asked for.
import { quote, TensorProtoError } from "../base/errors.js";
import { cutShort, ioError } from "./data.js";
import { backoff, checkStatus, discard, MAX_RETRIES, type Requester } from "./http-request.js";
import type { ChunkReader } from "./stream.js";
import { naming } from "./faults.js";

/** An answer that gave this much before it broke off does not count as a failure. */
const PROGRESS_BYTES = 1 << 16;

/** What an answer says of the whole file. */
export interface Claims {
  size?: number;
  tag?: string;
  time?: string;
}

const isEncoded = ({ headers }: Response): boolean =>
  (headers.get("content-encoding") ?? "identity") !== "identity";

/** Undefined for any answer but a part of the file's own bytes, out of a stated total. */
export function rangeOf(response: Response): { start: number; total: number } | undefined {
  const [, start, total] =
    /^bytes (\d+)-\d+\/(\d+)$/i.exec(response.headers.get("content-range") ?? "") ?? [];
  if (response.status !== 206 || total === undefined || isEncoded(response)) return undefined;
  return { start: Number(start), total: Number(total) };
}

export function claimsOf(response: Response): Claims {
  const { headers } = response;
  const length = isEncoded(response) ? null : headers.get("content-length");
  return {
    size: rangeOf(response)?.total ?? (length === null ? undefined : Number(length)),
    // A server that compresses an answer makes its tag weak, or adds the encoding to it.
    tag: headers.get("etag")?.replace(/^W\/|-(?:gzip|br|deflate|zstd)(?="$)/g, ""),
    time: headers.get("last-modified") ?? undefined,
  };
}

/** Only what both answers state can differ. */
export function hasSameMark(a: Claims, b: Claims): boolean {
  if (a.tag !== undefined && b.tag !== undefined) return a.tag === b.tag;
  return a.time === undefined || b.time === undefined || a.time === b.time;
}

interface Answer {
  reader: ReadableStreamDefaultReader<Uint8Array>;
  /** Where in the file its next byte lies. */
  offset: number;
  isWholeFile: boolean;
  /** How far the download had come before it. */
  askedAt: number;
}

export class Download implements ChunkReader {
  /** What each answer so far has said. */
  readonly claims: Claims[] = [];
  readonly #requester: Requester;
  readonly #end: number;
  #position: number;
  #answer: Answer | undefined;
  #failures = 0;
  #isCancelled = false;

  /** Without an end, it goes to the end of the file. `first` is an answer that has come already. */
  constructor(requester: Requester, start: number, end = Infinity, first?: Response) {
    this.#requester = requester;
    this.#position = start;
    this.#end = end;
    if (first) this.#answer = this.#accept(first);
  }

  getReader(): ChunkReader {
    return this;
  }

  async read(): Promise<{ done?: boolean; value?: Uint8Array }> {
    while (!this.#isCancelled) {
      // Reading on to the end of a part keeps the connection for the next request.
      if (this.#isComplete && this.#answer?.isWholeFile !== false) break;
      const answer = (this.#answer ??= await this.#askForRest());
      const chunk = await answer.reader.read().catch((cause: unknown) => this.#rest(answer, cause));
      if (!chunk) continue;
      if (chunk.done) {
        if (answer.isWholeFile || this.#isComplete) break;
        if (this.#position === answer.askedAt) throw cutShort(this.#requester.name, this.#position);
        this.#answer = undefined;
        continue;
      }
      const value = chunk.value.subarray(Math.max(0, this.#position - answer.offset));
      answer.offset += chunk.value.length;
      this.#position += value.length;
      if (value.length > 0) return { value };
    }
    await this.cancel();
    return { done: true };
  }

  async cancel(): Promise<void> {
    this.#isCancelled = true;
    await this.#answer?.reader.cancel().catch(() => undefined);
  }

  get #isComplete(): boolean {
    const isWhole = this.#end === Infinity && this.#answer?.isWholeFile === false;
    return this.#position >= (isWhole ? (this.claims.at(-1)?.size as number) : this.#end);
  }

  /** Waits after an answer has broken off, unless that has happened too often. */
  async #rest(answer: Answer, cause: unknown): Promise<undefined> {
    const { session, name } = this.#requester;
    session.check();
    if (this.#position - answer.askedAt >= PROGRESS_BYTES) this.#failures = 0;
    if (this.#failures === MAX_RETRIES) throw ioError(name, cause);
    this.#answer = undefined;
    await session.pause(backoff(this.#failures++));
  }

  async #askForRest(): Promise<Answer> {
    const { name } = this.#requester;
    const response = await this.#requester.request(this.#position, this.#end);
    // The range lay in the file when it was opened.
    if (response.status === 416) throw cutShort(name, this.#position);
    checkStatus(response, name, true);
    const [first] = this.claims;
    // The reader of a range checks the claims itself, as it knows more of the file.
    if (this.#end === Infinity && first && !isSameFile(first, claimsOf(response))) {
      discard(response);
      throw naming(
        name,
        new TensorProtoError("IO_ERROR", `${quote(name)} has changed while it was read`),
      );
    }
    const answer = this.#accept(response);
    if (this.#isCancelled) await answer.reader.cancel();
    return answer;
  }

  #accept(response: Response): Answer {
    const isWholeFile = response.status !== 206;
    const offset = isWholeFile ? 0 : rangeOf(response)?.start;
    if (offset === undefined || offset > this.#position) {
      discard(response);
      const reason = new Error("the server did not give the range that was asked for");
      throw ioError(this.#requester.name, reason);
    }
    this.claims.push(claimsOf(response));
    const reader = (response.body ?? new Blob().stream()).getReader();
    return { reader, offset, isWholeFile, askedAt: this.#position };
  }
}

function isSameFile(a: Claims, b: Claims): boolean {
  return hasSameMark(a, b) && (a.size === undefined || (b.size ?? a.size) === a.size);
}
