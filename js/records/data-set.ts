// The records of many files as one sequence: sharded, shuffled and gathered into groups.
import { checkInteger, checkObject } from "../runtime/check.js";
import { TensorProtoError, unexpected } from "../runtime/errors.js";
import { type Input, listInputs } from "../io/inputs.js";
import { Session, type SessionOptions } from "../io/session.js";
import type { Warn } from "../runtime/warnings.js";
import type { Buffers } from "./chunks.js";
import { Pool } from "./pool.js";
import type { Rows } from "./rows.js";
import { type Found, rowsOf, scanInput } from "./scan.js";

export interface ReadRecordsOptions {
  /** Read only this part of `count`, which are disjoint and together complete. */
  shard?: { index: number; count: number };
  /** Shuffles the files, and draws each record from a buffer of this many. A seed fixes the order. */
  shuffle?: { buffer: number; seed?: number };
  /** Is told of each damaged record, which is then skipped. Without it, reading throws there. */
  onDamage?: (error: TensorProtoError) => void;
  signal?: AbortSignal;
}

export interface Part {
  rows?: Rows;
  endsBatch: boolean;
}

interface RecordFile {
  input: Input;
  /** Whether its records are dealt out among the shards, rather than the file as a whole. */
  isShared: boolean;
  /** Of a stream that can be read only once: what `sample` has read, and the rest. */
  begun?: { found: Found[]; rest: AsyncGenerator<Found> };
}

/** What TensorFlow Datasets, Spark and people leave in a folder beside the shards. */
const SIDECAR =
  /(^|\/)(_SUCCESS|_committed|_started|_temporary|README|LICENSE)|\.(json|txt|md|csv|ya?ml|pbtxt|pb|idx|index|crc)$/;

/** Gives integers below a bound. The generator is SplitMix32, so a seed means the same anywhere. */
function randomFrom(seed: number): (bound: number) => number {
  let state = (seed ^ Math.imul(Math.floor(seed / 2 ** 32), 0x85ebca6b)) | 0;
  return (bound) => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return Math.floor((((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32) * bound);
  };
}

function checkShard(shard: unknown): { index: number; count: number } {
  const given = checkObject(shard, "shard as { index, count }");
  const count = checkInteger(given.count, "a shard's count", 1);
  return { index: checkInteger(given.index, "a shard's index", 0, count - 1), count };
}

function checkShuffle(shuffle: unknown): { buffer: number; seed: number } {
  const { buffer, seed = Math.floor(Math.random() * 2 ** 32) } = checkObject(
    shuffle,
    "shuffle as { buffer, seed }",
  );
  return {
    buffer: checkInteger(buffer, "a shuffle's buffer", 1),
    seed: checkInteger(seed, "a seed", Number.MIN_SAFE_INTEGER),
  };
}

/** One pass over a source. Its options are checked at once, and nothing is read until `open`. */
export class DataSet {
  readonly session: Session;
  readonly #shard: { index: number; count: number };
  readonly #shuffle: { buffer: number; seed: number } | undefined;
  readonly #onDamage: ReadRecordsOptions["onDamage"];
  #files: RecordFile[] = [];

  constructor(options: ReadRecordsOptions & SessionOptions = {}, warn: Warn = () => undefined) {
    this.session = new Session(options, warn);
    const { shard = { index: 0, count: 1 }, shuffle, onDamage } = options;
    if (onDamage !== undefined && typeof onDamage !== "function") {
      unexpected("onDamage as a function", onDamage);
    }
    this.#shard = checkShard(shard);
    this.#shuffle = shuffle === undefined ? undefined : checkShuffle(shuffle);
    this.#onDamage = onDamage;
  }

  /** A sequence that makes a new pass each time that it is iterated. Bad options throw at once. */
  static passes<Item>(
    options: ReadRecordsOptions | undefined,
    read: (set: DataSet) => AsyncGenerator<Item>,
  ): AsyncIterable<Item> {
    let next = new DataSet(options);
    return {
      [Symbol.asyncIterator]() {
        const set = next;
        next = new DataSet(options);
        return read(set);
      },
    };
  }

  async open(source: unknown): Promise<void> {
    const all = await listInputs(this.session, source);
    const inputs = all.filter(({ isFound, path }) => !isFound || !SIDECAR.test(path));
    if (inputs.length === 0) {
      throw new TensorProtoError("NOT_FOUND", "expected TFRecord files in the folder, found none");
    }
    // Whole files go to the shards as far as they divide evenly, so that each reads only its own.
    const whole = inputs.length - (inputs.length % this.#shard.count);
    this.#files = inputs.map((input, index) => ({ input, isShared: index >= whole }));
  }

  /**
   * The records from the very start, whatever the shard and order. If `isPreview`, `parts` will
   * still give them all, and damage is left for that to report in its place.
   */
  async *sample(isPreview: boolean): AsyncGenerator<Rows> {
    let isEmpty = true;
    for (const file of this.#files) {
      for await (const found of isPreview ? this.#peekAt(file) : scanInput(file.input)) {
        if (!("error" in found)) {
          isEmpty = false;
          yield rowsOf(found, file.input.name);
        } else if (!this.#onDamage) {
          if (isPreview && !isEmpty) return;
          throw found.error;
        } else if (!isPreview) {
          this.#onDamage(found.error);
        }
      }
    }
  }

  async *#peekAt(file: RecordFile): AsyncGenerator<Found, void> {
    const rest = scanInput(file.input);
    if (!file.input.isOneWay) return yield* rest;
    const found: Found[] = [];
    file.begun = { found, rest };
    this.session.onClose(() => rest.return(undefined));
    for (let next = await rest.next(); !next.done; next = await rest.next()) {
      const { value } = next;
      found.push("error" in value ? value : { ...value, bytes: value.bytes.slice() });
      yield value;
    }
  }

  async *#scan({ input, begun }: RecordFile, buffers: Buffers): AsyncGenerator<Found, void> {
    if (!begun) return yield* scanInput(input, buffers);
    yield* begun.found.splice(0);
    yield* begun.rest;
  }

  /** Adds each piece of this shard to `pool`, and pauses after it. */
  async *#fill(pool: Pool, random: ((bound: number) => number) | undefined): AsyncGenerator<void> {
    const { index, count } = this.#shard;
    const files = [...this.#files.entries()].filter(
      ([number, { isShared }]) => isShared || number % count === index,
    );
    for (let left = files.length; random && left > 1; left--) {
      files.push(...files.splice(random(left), 1));
    }
    const buffers: Buffers = [];
    for (const [number, file] of files) {
      const step = file.isShared ? count : 1;
      // Each file starts with another shard, so that none gets all the odd records.
      const distanceToOwn = (record: number): number =>
        (index + step - ((number + record) % step)) % step;
      for await (const found of this.#scan(file, buffers)) {
        if (!("error" in found)) {
          pool.add(found, file.input.name, { first: distanceToOwn(found.firstRecord), step });
          yield;
        } else if (found.record === undefined || distanceToOwn(found.record) === 0) {
          if (!this.#onDamage) throw found.error;
          this.#onDamage(found.error);
        }
      }
    }
  }

  /**
   * Batches of `size` records; the last, or the last before a fault, may have fewer. One that would
   * have more than `partBytes` comes in parts, as its records arrive. Each part is valid until the
   * next is asked for.
   */
  async *parts(size: number, partBytes: number): AsyncGenerator<Part> {
    const { buffer = 1, seed } = this.#shuffle ?? {};
    const random = seed === undefined ? undefined : randomFrom(seed);
    const pick = random && ((waiting: number): number => random(Math.min(buffer, waiting)));
    const pool = new Pool();
    const filling = this.#fill(pool, random);
    let failure: { error: unknown } | undefined;
    let wanted = size;
    try {
      for (let isDone = false; !isDone;) {
        try {
          pool.keep();
          isDone = (await filling.next()).done === true;
        } catch (error) {
          [failure, isDone] = [{ error }, true];
        }
        const kept = isDone ? 0 : buffer - 1;
        const mayBeShort = isDone || pool.bytesPerRecord * size > partBytes;
        while (pool.length - kept >= (mayBeShort ? 1 : wanted)) {
          this.session.check();
          const count = Math.min(wanted, pool.length - kept);
          wanted = count === wanted ? size : wanted - count;
          yield { rows: pool.take(count, pick), endsBatch: wanted === size };
        }
      }
    } finally {
      await filling.return(undefined);
    }
    this.session.check();
    if (wanted !== size) yield { endsBatch: true };
    if (failure) throw failure.error;
  }
}
