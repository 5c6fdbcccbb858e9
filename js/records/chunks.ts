// Holds the next part of a stream in memory, in buffers that it reuses, and reads the part after it
// while that is in use.
import { TensorProtoError } from "../runtime/errors.js";
import { allocate } from "../io/data.js";
import type { Stream } from "../io/stream.js";

export const CHUNK_BYTES = 1 << 20;
/** A larger record is not read while the one before it is still in use. */
const MAX_READ_AHEAD = 17 << 20;
const MAX_HEADER_BYTES = 12;

/** Two that take turns, and one for large records. */
export type Buffers = [Uint8Array?, Uint8Array?, Uint8Array?];
export const LARGE = 2;

export interface ChunkOptions {
  buffers?: Buffers;
  /** The bytes that the stream will give, if that is known. */
  size?: number;
  /** Throws if a record of this size must not be read. */
  checkSize?: (size: number) => void;
}

export class Chunks {
  /** What is in memory and has not been passed. */
  bytes: Uint8Array = new Uint8Array(0);
  /** Where `bytes` start in the stream. */
  offset = 0;
  /** Whether no more will come. */
  isLast = false;
  /** All that is in memory now. */
  loaded: { offset: number; bytes: Uint8Array } | undefined;

  readonly #stream: Stream;
  readonly #options: ChunkOptions;
  readonly #buffers: Buffers;
  #turn = 0;
  #needed = 0;
  #ahead: Promise<[bytes: Uint8Array, isLast: boolean]> | undefined;

  constructor(stream: Stream, options: ChunkOptions) {
    this.#stream = stream;
    this.#options = options;
    this.#buffers = options.buffers ?? [];
  }

  /** Whether what comes next is not all in memory, and more can be loaded. */
  get needsMore(): boolean {
    return !this.isLast && (this.#needed === 0 || this.#needed > this.bytes.length);
  }

  /**
   * Moves on by `size` bytes, which stay valid until `load`. After them comes a record of `needed`
   * bytes, or of 0 if its size is not known yet.
   */
  pass(size: number, needed: number): void {
    this.bytes = this.bytes.subarray(size);
    this.offset += size;
    this.#needed = needed;
    if (!this.needsMore || needed > MAX_READ_AHEAD) return;
    this.#ahead = this.#read();
    // If the consumer stops here, nobody will wait for it.
    this.#ahead.catch(() => undefined);
  }

  /** Call it after each `pass`, if `needsMore`. */
  async load(): Promise<void> {
    const next = this.#ahead ?? this.#read();
    this.#ahead = undefined;
    [this.bytes, this.isLast] = await next;
    this.loaded = { offset: this.offset, bytes: this.bytes };
  }

  /** Reads far enough for the record that is needed, and the header after it. */
  async #read(): Promise<[Uint8Array, boolean]> {
    const [rest, needed] = [this.bytes, this.#needed];
    this.#options.checkSize?.(needed);
    const left = (this.#options.size ?? Infinity) - this.offset;
    // A record that cannot be whole is not worth reading.
    if (needed > left) return [rest, true];
    const wanted = Math.max(CHUNK_BYTES, Math.max(needed, rest.length) + MAX_HEADER_BYTES);
    const size = Math.min(wanted, left + 1);
    const slot = needed > MAX_READ_AHEAD ? LARGE : (this.#turn ^= 1);
    if (slot === LARGE) this.loaded = undefined;
    let buffer = this.#buffers[slot];
    if (!buffer || buffer.length < size) {
      // With room to spare, since records of nearly one size are common.
      buffer = this.#buffers[slot] = allocate(size + Math.floor(size / 8));
    }
    buffer.set(rest);
    const end = rest.length + (await this.#stream.fill(buffer.subarray(rest.length, size)));
    return [buffer.subarray(0, end), end < size];
  }

  /** At the end: why the bytes that are left, if any, are no record. */
  get cut(): TensorProtoError | undefined {
    const { fault } = this.#stream;
    if (this.bytes.length === 0 || (fault && fault.code !== "TRUNCATED")) return undefined;
    const expected = this.#needed === 0 ? "a whole header" : `${this.#needed} bytes`;
    const found = (this.#options.size ?? this.offset + this.bytes.length) - this.offset;
    return new TensorProtoError(
      "TRUNCATED",
      `the file is cut short: expected ${expected}, found ${found}. The records before it are whole; if the file is no longer being written, copy it again`,
      { offset: 0 },
    );
  }
}
