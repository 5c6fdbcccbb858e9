// Holds the next part of a stream in memory, and reads the part after it while that is in use.
import { checkInflatedSize } from "../io/compression.js";
import { Inflater } from "../io/inflater.js";
import type { Stream } from "../io/stream.js";
import type { Buffers } from "./buffers.js";
import { HEADER_BYTES } from "./frame.js";

export const PART_BYTES = 1 << 20;
/** A larger record is not read while the one before it is still in use. */
const MAX_READ_AHEAD = 17 << 20;

/** A stretch of the stream that is in memory. */
export interface Loaded {
  offset: number;
  bytes: Uint8Array;
}

interface Load {
  buffer: Uint8Array;
  size: number;
  isLast: boolean;
}

export class ReadAhead {
  /** What is in memory and has not been passed. */
  bytes: Uint8Array = new Uint8Array(0);
  /** Whether the stream has nothing after `bytes` that is worth reading. */
  isLast = false;
  /** The size of the record at the front of `bytes`, if its header has been read. */
  needed: number | undefined;
  /** All that is in memory now, passed or not. */
  loaded: Loaded | undefined;

  readonly #stream: Stream;
  readonly #buffers: Buffers;
  #buffer: Uint8Array | undefined;
  #ahead: Promise<Load | undefined> | undefined;

  /** `offset` is where in its file the stream stands. It then follows the front of `bytes`. */
  constructor(
    stream: Stream,
    buffers: Buffers,
    public offset: number,
  ) {
    this.#stream = stream;
    this.#buffers = buffers;
    this.pass(0);
  }

  /** The bytes of the file from `offset` on, as far as that is known. */
  get left(): number {
    const { size = this.isLast ? this.offset + this.bytes.length : Infinity } = this.#stream;
    return size - this.offset;
  }

  get #needsMore(): boolean {
    return !this.isLast && (this.needed ?? Infinity) > this.bytes.length;
  }

  /** Moves on by `size` bytes, which stay valid until `load`. A record of `needed` bytes is next. */
  pass(size: number, needed?: number): void {
    this.bytes = this.bytes.subarray(size);
    this.offset += size;
    this.needed = needed;
    if (!this.#needsMore || (needed ?? 0) > MAX_READ_AHEAD) return;
    this.#ahead = this.#read();
    // If the consumer stops here, nobody will wait for it.
    this.#ahead.catch(() => undefined);
  }

  /** Brings in what the last `pass` has asked for, unless that is in memory. */
  async load(): Promise<void> {
    if (!this.#needsMore) return;
    // A large record may then take the place of the one before it.
    if (!this.#ahead) this.#giveBack();
    const next = this.#ahead ?? this.#read();
    this.#ahead = undefined;
    const load = await next;
    this.isLast = load?.isLast ?? true;
    if (!load) return;
    this.#giveBack();
    this.#buffer = load.buffer;
    this.bytes = load.buffer.subarray(0, load.size);
    this.loaded = { offset: this.offset, bytes: this.bytes };
  }

  release(): void {
    this.#giveBack();
    this.bytes = new Uint8Array(0);
    this.isLast = true;
    const giveBack = (load: Load | undefined): void => this.#buffers.give(load?.buffer);
    this.#ahead?.then(giveBack, () => undefined);
    this.#ahead = undefined;
  }

  #giveBack(): void {
    this.#buffers.give(this.#buffer);
    this.#buffer = this.loaded = undefined;
  }

  /** Reads far enough for the next record and the header after it, unless the file is too short. */
  async #read(): Promise<Load | undefined> {
    const { bytes: rest, needed = 0, left } = this;
    if (this.#stream instanceof Inflater) {
      checkInflatedSize({ size: this.#stream.storedSize }, needed);
    }
    if (needed > left) return undefined;
    const wanted = Math.max(PART_BYTES, Math.max(needed, rest.length) + HEADER_BYTES);
    const room = Math.min(wanted, left + 1);
    const buffer = this.#buffers.take(room);
    buffer.set(rest);
    const size = rest.length + (await this.#stream.fill(buffer.subarray(rest.length, room)));
    return { buffer, size, isLast: size < room };
  }
}
