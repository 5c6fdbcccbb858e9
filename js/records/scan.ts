// Starts a scanner on a file that may be compressed.
import { compressionOf } from "../io/compression.js";
import { Inflater } from "../io/inflater.js";
import type { SourceFile } from "../io/inputs.js";
import type { Stream } from "../io/stream.js";
import type { TensorProtoError } from "../base/errors.js";
import type { Buffers } from "./buffers.js";
import { HEADER_BYTES } from "./frame.js";
import { hasRecords, Scanner, startsRecord } from "./scanner.js";

/** A file is judged by this much of its start. */
const HEAD_BYTES = 1 << 16;

/** A stream with its first bytes put back. */
class Resumed implements Stream {
  #head: Uint8Array;
  readonly #rest: Stream;

  constructor(head: Uint8Array, rest: Stream) {
    this.#head = head;
    this.#rest = rest;
  }

  get size(): number | undefined {
    return this.#rest.size;
  }

  get position(): number {
    return this.#rest.position - this.#head.length;
  }

  async fill(target: Uint8Array): Promise<number> {
    const head = this.#head.subarray(0, target.length);
    this.#head = this.#head.subarray(head.length);
    target.set(head);
    return head.length + (await this.#rest.fill(target.subarray(head.length)));
  }

  close(): Promise<void> {
    return this.#rest.close();
  }
}

async function takeHead(stream: Stream, size: number): Promise<Uint8Array> {
  const room = new Uint8Array(size);
  return room.subarray(0, await stream.fill(room));
}

/** The bytes of a file, inflated if they are compressed. The caller closes the stream. */
export async function openInflated(input: SourceFile): Promise<Stream> {
  const stored = await input.stream();
  try {
    const head = await takeHead(stored, HEADER_BYTES);
    const stream = new Resumed(head, stored);
    // A record's length can look like the start of gzip or zlib.
    if (startsRecord(head) || compressionOf(head) === null) return stream;
    return new Inflater(stream, input.isOneWay ? undefined : () => input.stream());
  } catch (error) {
    await stored.close();
    throw error;
  }
}

export async function scanInput(input: SourceFile, buffers?: Buffers): Promise<Scanner> {
  return new Scanner(await openInflated(input), { name: input.name, buffers });
}

/** Text is the likeliest other thing in so few bytes, and unlike a length it has no zero. */
const mayBeginHeader = (bytes: Uint8Array): boolean =>
  bytes.length < HEADER_BYTES && (bytes.length === 0 || bytes.includes(0));

/** Judges a file by its content. It gives undefined for records, and otherwise says what is there. */
export async function whyNotRecords(input: SourceFile): Promise<TensorProtoError | undefined> {
  const stream = await openInflated(input);
  try {
    const start = await takeHead(stream, HEADER_BYTES);
    // A file that has just been begun has only a part of its first header.
    if (startsRecord(start) || mayBeginHeader(start)) return undefined;
    const head = await takeHead(new Resumed(start, stream), HEAD_BYTES);
    if (hasRecords(head)) return undefined;
    const { notRecords } = await import("./foreign.js");
    return notRecords({ head, size: stream.size ?? Infinity, path: input.path });
  } finally {
    await stream.close();
  }
}
