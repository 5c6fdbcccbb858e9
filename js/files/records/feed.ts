// Brings in the records of a file, a batch of whole ones at a time, through buffers that it reuses.
import { TensorProtoError, within } from "../../runtime/errors.js";
import { parse, part } from "../common/module.js";
import type { Range } from "../common/raw.js";
import { checkInflatedSize, openStream } from "../io/compression.js";
import { allocate, type Data } from "../io/data.js";
import type { Stream } from "../io/stream.js";

const CHUNK_BYTES = 1 << 20;
/** A larger record is not read while the one before it is still in use. */
const MAX_READ_AHEAD = 17 << 20;
const LARGE = 2;
/** Of a record, at most. */
const HEADER_BYTES = 12;

export interface RecordFile {
  data: Data;
  isCompressed: boolean;
  /** Length-delimited messages, not a TFRecord. */
  isStream: boolean;
  /** The large buffer of the last pass, so that two are never in memory. */
  spare?: WeakRef<Uint8Array>;
}

/** Its offset is in the inflated file. */
export interface Batch extends Range {
  bytes: Uint8Array;
  firstRecord: number;
  count: number;
}

interface Chunk {
  bytes: Uint8Array;
  isLast: boolean;
}

export class Feed {
  readonly #file: RecordFile;
  /** Two that take turns, and one for large records. */
  readonly #buffers: (Uint8Array | undefined)[] = [];
  #turn = 0;
  /** The part of the file that is in memory now. */
  #loaded: { offset: number; bytes: Uint8Array } | undefined;
  #stream: Stream | undefined;

  constructor(file: RecordFile) {
    this.#file = file;
    this.#buffers[LARGE] = file.spare?.deref();
    file.spare = undefined;
  }

  /** The stored bytes that have been read. */
  get position(): number {
    return this.#stream?.position ?? 0;
  }

  /** The bytes of a range if they are still in memory, valid until the next `await`. */
  peek({ offset, size }: Range): Uint8Array | undefined {
    const loaded = this.#loaded;
    if (!loaded || offset < loaded.offset || offset + size > loaded.offset + loaded.bytes.length) {
      return undefined;
    }
    return part(loaded.bytes, { offset: offset - loaded.offset, size });
  }

  /** Reads on after `rest`, far enough for a record of `needed` bytes and the header after it. */
  async #refill(stream: Stream, rest: Uint8Array, needed: number): Promise<Chunk> {
    const { data, isCompressed } = this.#file;
    if (isCompressed) checkInflatedSize(data, needed);
    const left = isCompressed ? Infinity : rest.length + data.size - stream.position;
    // A record that cannot be whole is not worth reading.
    if (needed > left) return { bytes: rest, isLast: true };
    const size = Math.min(Math.max(CHUNK_BYTES, needed + HEADER_BYTES), left + 1);
    const slot = needed > MAX_READ_AHEAD ? LARGE : (this.#turn ^= 1);
    if (slot === LARGE) this.#loaded = undefined;
    let buffer = this.#buffers[slot];
    if (!buffer || buffer.length < size) {
      // With room to spare, since records of nearly one size are common.
      buffer = this.#buffers[slot] = allocate(size + Math.floor(size / 8));
    }
    buffer.set(rest);
    const end = rest.length + (await stream.fill(buffer.subarray(rest.length, size)));
    return { bytes: buffer.subarray(0, end), isLast: end < size };
  }

  /** Each batch's bytes are valid until the next one is asked for. */
  async *batches(): AsyncGenerator<Batch> {
    const { data, isCompressed, isStream } = this.#file;
    const stream = (this.#stream = await openStream(data, isCompressed));
    let [offset, record] = [0, 0];
    try {
      let { bytes, isLast } = await this.#refill(stream, new Uint8Array(0), 0);
      for (this.#loaded = { offset, bytes }; ;) {
        const { size, count, nextSize } = parse(bytes, (wasm, input) =>
          wasm.measureBatch(...input, isStream),
        );
        if (count === 0 && isLast) {
          if (stream.fault && stream.fault.code !== "TRUNCATED") break;
          if (bytes.length > 0) throw cut(nextSize, this.#bytesAfter(offset, bytes));
          break;
        }
        const batch = { offset, size, bytes: bytes.subarray(0, size), firstRecord: record, count };
        const rest = bytes.subarray(size);
        const needsMore = !isLast && (nextSize === 0 || nextSize > rest.length);
        const readAhead =
          needsMore && nextSize <= MAX_READ_AHEAD && this.#refill(stream, rest, nextSize);
        // If the consumer stops here, nobody will wait for it.
        if (readAhead) readAhead.catch(() => undefined);
        if (count > 0) yield batch;
        [offset, record, bytes] = [offset + size, record + count, rest];
        if (!needsMore) continue;
        ({ bytes, isLast } = await (readAhead || this.#refill(stream, rest, nextSize)));
        this.#loaded = { offset, bytes };
      }
    } catch (error) {
      throw within(`record ${record}`, error, offset);
    } finally {
      // Entries keep the feed alive, and should keep little else.
      const large = this.#buffers.splice(0)[LARGE];
      if (large) this.#file.spare = new WeakRef(large);
      if ((this.#loaded?.bytes.buffer.byteLength ?? 0) > 2 * CHUNK_BYTES) this.#loaded = undefined;
    }
    if (stream.fault) throw stream.fault;
  }

  #bytesAfter(offset: number, loaded: Uint8Array): number {
    return this.#file.isCompressed ? loaded.length : this.#file.data.size - offset;
  }
}

function cut(expected: number, found: number): TensorProtoError {
  return new TensorProtoError(
    "TRUNCATED",
    `the file is cut short: expected ${expected === 0 ? "a whole header" : `${expected} bytes`}, found ${found}. The records before it are whole; if the file is no longer being written, copy it again`,
    { offset: 0 },
  );
}
