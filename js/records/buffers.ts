// The memory that files are read into. It is used again, since new memory is slow on first touch.
import { allocate } from "../io/data.js";

/** A buffer that is this many times too large is saved for a large record. */
const MAX_EXCESS = 4;
const SMALL_BYTES = 1 << 20;

export class Buffers {
  #free: Uint8Array[] = [];
  readonly #lent: Uint8Array[] = [];

  /** With `areLent`, a buffer that comes back keeps its bytes until `reclaim`. */
  constructor(readonly areLent = false) {}

  take(size: number): Uint8Array {
    const largest = MAX_EXCESS * Math.max(size, SMALL_BYTES);
    const at = this.#free.findLastIndex(({ length }) => length >= size && length <= largest);
    if (at >= 0) return this.#free.splice(at, 1)[0] as Uint8Array;
    this.#free = this.#free.filter(({ length }) => length > size);
    // It has room to spare, since records of nearly one size are common.
    return allocate(size + Math.floor(size / 8));
  }

  give(buffer: Uint8Array | undefined): void {
    if (buffer) (this.areLent ? this.#lent : this.#free).push(buffer);
  }

  reclaim(): void {
    for (const buffer of this.#lent.splice(0)) this.#free.push(buffer);
  }
}
