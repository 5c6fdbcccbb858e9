// Which records of a data set one reader takes, and in what order.
import { checkInteger, checkObject } from "../base/check.js";
import { refuseUnknown } from "../base/options.js";
import type { Share } from "./feeder.js";
import type { RecordFile } from "./record-file.js";

/** The options that choose which records one reader takes, and in what order. */
export interface OrderOptions {
  /** Reads only part `index` of `count` parts, which together have each record exactly once. */
  shard?: { index: number; count: number };
  /**
   * Shuffles the files, and then draws each record from a buffer of `buffer` records. A `seed` gives the
   * same order on every machine.
   */
  shuffle?: { buffer: number; seed?: number };
  /** Takes a record from each of this many files in turn, as `tf.data` does. 1 by default. */
  interleave?: number;
}

const MAX_INTERLEAVE = 1024;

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

export class Order {
  readonly lanes: number;
  /** The number of records from which each is drawn. */
  readonly buffer: number = 1;
  /** Chooses among the records that are waiting. Without it, they come in order. */
  readonly pick: ((waiting: number) => number) | undefined;
  readonly #shard: { index: number; count: number };
  readonly #random: ((bound: number) => number) | undefined;

  constructor(options: OrderOptions) {
    const { shard = { index: 0, count: 1 }, shuffle, interleave = 1 } = options;
    this.lanes = checkInteger(interleave, "interleave", 1, MAX_INTERLEAVE);
    const part = checkObject(shard, "shard as { index, count }");
    refuseUnknown(part, { index: true, count: true }, "shard option");
    const count = checkInteger(part.count, "a shard's count", 1);
    this.#shard = { index: checkInteger(part.index, "a shard's index", 0, count - 1), count };
    if (shuffle === undefined) return;

    const given = checkObject(shuffle, "shuffle as { buffer, seed }");
    const { buffer, seed = Math.floor(Math.random() * 2 ** 32) } = given;
    refuseUnknown(given, { buffer: true, seed: true }, "shuffle option");
    this.buffer = checkInteger(buffer, "a shuffle's buffer", 1);
    const random = randomFrom(checkInteger(seed, "a seed", Number.MIN_SAFE_INTEGER));
    this.#random = random;
    this.pick = (waiting) => random(Math.min(this.buffer, waiting));
  }

  /** Whether the records come just as they lie in the files. */
  get isPlain(): boolean {
    return this.lanes === 1 && !this.pick;
  }

  sharesOf(files: readonly RecordFile[]): Share[] {
    const { index, count } = this.#shard;
    // Whole files go to the shards as far as they divide evenly, so that each reads only its own.
    const whole = files.length - (files.length % count);
    const shares = files.flatMap((file, number): Share[] => {
      if (number < whole) return number % count === index ? [{ file, first: 0, step: 1 }] : [];
      // Each of the other files starts with another shard, so that none gets all the odd records.
      return [{ file, first: (index + count - (number % count)) % count, step: count }];
    });
    for (let left = shares.length; this.#random && left > 1; left--) {
      shares.push(...shares.splice(this.#random(left), 1));
    }
    return shares;
  }
}
