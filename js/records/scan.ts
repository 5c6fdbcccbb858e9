// Goes through a TFRecord file, and finds its sound records and its damage.
import { quote, TensorProtoError, within } from "../runtime/errors.js";
import { checkInflatedSize, compressionOf } from "../io/compression.js";
import { Inflater } from "../io/inflater.js";
import type { Input } from "../io/inputs.js";
import type { Stream } from "../io/stream.js";
import { type Buffers, Chunks } from "./chunks.js";
import { HEADER_BYTES } from "./frame.js";
import { records, type Scan } from "./module.js";
import { placeOf, type Rows } from "./rows.js";

/** A place between two records. */
export interface Position {
  offset: number;
  record: number;
}

/** Sound records in a row. The bytes are valid until the next item is asked for. */
export interface Piece {
  bytes: Uint8Array;
  /** The offset and size of each record in `bytes`. */
  ranges: Uint32Array;
  firstRecord: number;
  end: Position;
}

export interface Damage {
  error: TensorProtoError;
  /** If it is the data of just this one. */
  record?: number;
  /** Where reading goes on, unless the file ends here. */
  end?: Position;
}

export type Found = Piece | Damage;

export const rowsOf = ({ bytes, ranges, firstRecord }: Piece, name: string): Rows => ({
  bytes,
  ranges,
  placeOf: (row) => placeOf(name, firstRecord + row),
});

const findHeader = (bytes: Uint8Array): number =>
  records.call((wasm, host) => wasm.findHeader(host.hold(bytes), bytes.length));

/** A file that fails at its first byte, and has no sign of a record, is likely of another kind. */
function isForeign(bytes: Uint8Array): boolean {
  const hasSmallLength = bytes.subarray(4, 8).filter((byte) => byte !== 0).length <= 1;
  return !hasSmallLength && findHeader(bytes) + HEADER_BYTES > bytes.length;
}

function errorOf(damage: NonNullable<Scan["damage"]>, chunks: Chunks): TensorProtoError {
  return chunks.offset === 0 && isForeign(chunks.bytes)
    ? new TensorProtoError("WRONG_FORMAT", "expected a TFRecord file, found other bytes")
    : new TensorProtoError(damage.code, damage.message, damage);
}

/** Passes the bytes up to the next sound header, or the end. */
async function passToHeader(chunks: Chunks): Promise<void> {
  for (let from = 1; ; from = 0) {
    const at = from + findHeader(chunks.bytes.subarray(from));
    const isFound = at + HEADER_BYTES <= chunks.bytes.length;
    chunks.pass(isFound || !chunks.isLast ? at : chunks.bytes.length, isFound ? HEADER_BYTES : 0);
    if (isFound || chunks.isLast) return;
    await chunks.load();
  }
}

/** `chunks` start at `start`. After any damage, this goes on with the next record that it finds. */
export async function* scanChunks(
  chunks: Chunks,
  name: string,
  start: Position = { offset: 0, record: 0 },
): AsyncGenerator<Found> {
  let { record } = start;
  const here = (): Position => ({ offset: start.offset + chunks.offset, record });
  const placed = (error: unknown): TensorProtoError =>
    within(placeOf(name, record), error, here().offset) as TensorProtoError;
  for (;;) {
    if (chunks.needsMore) {
      await chunks.load().catch((error: unknown) => Promise.reject(placed(error)));
    }
    const { bytes } = chunks;
    const scan = records.call((wasm, host) => wasm.scanRecords(host.hold(bytes), bytes.length));
    const { payloads, size, nextSize, damage } = scan;
    if (damage) {
      const error = placed(errorOf(damage, chunks));
      const damaged = nextSize > 0 ? record : undefined;
      record++;
      if (nextSize > 0) chunks.pass(nextSize, 0);
      yield { error, record: damaged, end: here() };
      if (nextSize === 0) await passToHeader(chunks);
      continue;
    }
    chunks.pass(size, nextSize);
    if (size === 0 && chunks.isLast) break;
    const firstRecord = record;
    record += payloads.length / 2;
    if (size > 0)
      yield { bytes: bytes.subarray(0, size), ranges: payloads, firstRecord, end: here() };
  }
  const { cut } = chunks;
  if (cut) yield { error: placed(cut) };
}

/** A stream with its first bytes put back. */
class Resumed implements Stream {
  #head: Uint8Array;
  readonly #rest: Stream;

  constructor(head: Uint8Array, rest: Stream) {
    this.#head = head;
    this.#rest = rest;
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

/** Whether some bytes start with the sound header of a record. */
export const startsRecord = (bytes: Uint8Array): boolean =>
  bytes.length >= HEADER_BYTES && findHeader(bytes.subarray(0, HEADER_BYTES)) === 0;

/** The bytes of a file, inflated if they are compressed. The caller closes the stream. */
export async function openInflated(input: Input): Promise<Stream> {
  const stored = await input.stream();
  try {
    const room = new Uint8Array(HEADER_BYTES);
    const head = room.subarray(0, await stored.fill(room));
    const stream = new Resumed(head, stored);
    // A record's length can look like the start of gzip or zlib.
    if (startsRecord(head) || compressionOf(head) === null) return stream;
    return new Inflater(stream, input.isOneWay ? undefined : () => input.stream());
  } catch (error) {
    await stored.close();
    throw error;
  }
}

/** Scans a file that may be compressed. Once it has ended, `buffers` can serve for the next. */
export async function* scanInput(input: Input, buffers: Buffers = []): AsyncGenerator<Found, void> {
  const stream = await openInflated(input);
  try {
    const checkSize = (size: number): void => {
      if (stream instanceof Inflater) checkInflatedSize({ size: stream.position }, size);
    };
    let isCut = false;
    for await (const found of scanChunks(new Chunks(stream, { buffers, checkSize }), input.name)) {
      isCut = "error" in found && !found.end;
      yield found;
    }
    if (stream.fault && !isCut) {
      yield { error: within(input.name && quote(input.name), stream.fault) as TensorProtoError };
    }
  } finally {
    await stream.close();
  }
}
