// Keeps records from the time that they are read until they are wanted, in one buffer, so that
// gathering or shuffling them makes no object for each.
import { TensorProtoError } from "../base/errors.js";
import { allocate } from "../io/data.js";
import { FRAMING_BYTES } from "./frame.js";
import type { Rows } from "./rows.js";
import type { Piece } from "./scanner.js";

/** `count` records of a piece, from its row `first` on and `step` apart. */
export interface Selection {
  piece: Piece;
  /** The file's name in messages. */
  name: string;
  first: number;
  step: number;
  count: number;
}

const MAX_BYTES = 2 ** 32 - 2 ** 16;
const MIN_ROOM = 1.25;
const NEW_ROOM = 2;
const TAKEN = 2 ** 32 - 1;

function grown<Array extends Uint32Array | Float64Array>(array: Array, length: number): Array {
  const larger = new (array.constructor as new (length: number) => Array)(length);
  larger.set(array);
  return larger;
}

export class Pool {
  #own: Uint8Array = new Uint8Array(0);
  /** Where the records are: in the pool's own buffer or, until `keep`, in the last piece. */
  #bytes = this.#own;
  #used = 0;
  #liveBytes = 0;
  readonly #names: string[] = [];
  readonly #fileNumbers = new Map<string, number>();
  // These have an entry for each record, in the order of arrival.
  #offsets = new Uint32Array(0);
  #sizes = new Uint32Array(0);
  #files = new Uint32Array(0);
  #numbers = new Float64Array(0);
  #count = 0;
  /** From `#head` on, the entries that are still to be taken. */
  #queue = new Uint32Array(0);
  #head = 0;

  get length(): number {
    return this.#count - this.#head;
  }

  get bytesPerRecord(): number {
    return this.#liveBytes / Math.max(1, this.length);
  }

  /** Adds a record of each selection in turn, `rounds` times. The pieces must last until `keep`. */
  addInTurns(selections: readonly Selection[], rounds: number): void {
    for (const selection of selections) this.#add(selection, rounds);
    const lanes = selections.length;
    if (lanes < 2) return;
    const start = this.#count - lanes * rounds;
    for (let lane = 0; lane < lanes; lane++) {
      for (let round = 0; round < rounds; round++) {
        this.#queue[start + round * lanes + lane] = start + lane * rounds + round;
      }
    }
  }

  #add(selection: Selection, count: number): void {
    const { piece, name, first, step } = selection;
    const { ranges } = piece;
    const last = first + (count - 1) * step;
    const from = ranges[2 * first] as number;
    const to = (ranges[2 * last] as number) + (ranges[2 * last + 1] as number);
    const shift = this.#store(piece.bytes.subarray(from, to)) - from;
    this.#makeEntries(count);
    if (!this.#fileNumbers.has(name)) this.#fileNumbers.set(name, this.#names.push(name) - 1);
    this.#files.fill(this.#fileNumbers.get(name) as number, this.#count, this.#count + count);
    this.#liveBytes += this.#enter(selection, last, shift) + count * FRAMING_BYTES;
    this.#count += count;
  }

  /** Gives the records' size. V8 keeps a long loop optimized only if nothing much follows it. */
  #enter({ piece, first, step }: Selection, last: number, shift: number): number {
    const { ranges } = piece;
    const { record } = piece.start;
    const [offsets, sizes, numbers, queue] = [
      this.#offsets,
      this.#sizes,
      this.#numbers,
      this.#queue,
    ];
    let added = 0;
    for (let row = first, entry = this.#count; row <= last; row += step, entry++) {
      offsets[entry] = shift + (ranges[2 * row] as number);
      added += sizes[entry] = ranges[2 * row + 1] as number;
      numbers[entry] = record + row;
      queue[entry] = entry;
    }
    return added;
  }

  /** Gives the offset that the bytes now have. An empty pool borrows them, and copies nothing. */
  #store(bytes: Uint8Array): number {
    if (this.length === 0) {
      this.#bytes = bytes;
      this.#used = this.#count = this.#head = 0;
    } else {
      const hasRoom = this.#bytes === this.#own && this.#used + bytes.length <= this.#own.length;
      if (!hasRoom) this.#makeRoom(bytes.length);
      this.#own.set(bytes, this.#used);
    }
    this.#used += bytes.length;
    return this.#used - bytes.length;
  }

  /**
   * Removes `count` records, which are valid until `keep`. `pick` chooses each among the
   * number that are waiting; without it they come in order.
   */
  take(count: number, pick?: (waiting: number) => number): Rows {
    const [queue, start] = [this.#queue, this.#head];
    const ranges = new Uint32Array(2 * count);
    let removed = 0;
    for (let row = 0; row < count; row++) {
      const head = start + row;
      const chosen = pick ? head + pick(this.#count - head) : head;
      const entry = queue[chosen] as number;
      queue[chosen] = queue[head] as number;
      queue[head] = entry;
      ranges[2 * row] = this.#offsets[entry] as number;
      removed += FRAMING_BYTES + (ranges[2 * row + 1] = this.#sizes[entry] as number);
    }
    this.#head += count;
    this.#liveBytes -= removed;
    return {
      bytes: this.#bytes,
      ranges,
      placeOf: (row) => {
        const entry = queue[start + row] as number;
        const file = this.#names[this.#files[entry] as number] as string;
        return { file, record: this.#numbers[entry] as number };
      },
    };
  }

  /** Copies what is left of the last piece. */
  keep(): void {
    if (this.#bytes !== this.#own) this.#makeRoom(0);
  }

  #makeRoom(size: number): void {
    const needed = this.#liveBytes + size;
    if (needed > MAX_BYTES) {
      throw new TensorProtoError(
        "LIMIT_EXCEEDED",
        "the records of a batch and the shuffle buffer are over the limit of 4 GiB; make those smaller",
      );
    }
    // With room to spare after each compaction, a record is moved only a few times.
    if (Math.min(MAX_BYTES, needed * MIN_ROOM) > this.#own.length) {
      this.#own = allocate(Math.min(MAX_BYTES, Math.ceil(needed * NEW_ROOM)));
    }
    this.#compactInto(this.#own);
  }

  #makeEntries(rows: number): void {
    if (this.#count + rows <= this.#queue.length) return;
    const length = 2 * (this.#count + rows);
    this.#offsets = grown(this.#offsets, length);
    this.#sizes = grown(this.#sizes, length);
    this.#files = grown(this.#files, length);
    this.#numbers = grown(this.#numbers, length);
    this.#queue = grown(this.#queue, length);
  }

  /** Moves the waiting records to the front of `target`, and forgets the others. */
  #compactInto(target: Uint8Array): void {
    const [source, offsets, sizes, queue] = [this.#bytes, this.#offsets, this.#sizes, this.#queue];
    for (let at = 0; at < this.#head; at++) offsets[queue[at] as number] = TAKEN;
    const renumbered = new Uint32Array(this.#count);
    // Neighbours move together, with the framing between them.
    let runStart = 0;
    let runEnd = 0;
    let used = 0;
    let kept = 0;
    const moveRun = (): void => {
      if (target === source) target.copyWithin(used, runStart, runEnd);
      else target.set(source.subarray(runStart, runEnd), used);
      used += runEnd - runStart;
    };
    for (let entry = 0; entry < this.#count; entry++) {
      const offset = offsets[entry] as number;
      if (offset === TAKEN) continue;
      if (offset > runEnd + FRAMING_BYTES) {
        moveRun();
        runStart = offset;
      }
      runEnd = offset + (sizes[entry] as number);
      offsets[kept] = used + offset - runStart;
      sizes[kept] = sizes[entry] as number;
      this.#files[kept] = this.#files[entry] as number;
      this.#numbers[kept] = this.#numbers[entry] as number;
      renumbered[entry] = kept++;
    }
    moveRun();
    for (let at = 0; at < kept; at++) {
      queue[at] = renumbered[queue[this.#head + at] as number] as number;
    }
    [this.#bytes, this.#used, this.#count, this.#head] = [target, used, kept, 0];
  }
}
