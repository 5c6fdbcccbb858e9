// The records of many files as one sequence. The files are found (find.ts), dealt out and ordered
// (order.ts), scanned (scanner.ts), drawn into a pool (feeder.ts), and here cut into batches.
import { Session, SOURCE_OPTIONS, type SourceOptions } from "../io/session.js";
import { checkText } from "../base/check.js";
import { type TensorProtoError, unexpected } from "../base/errors.js";
import { type Warn, warnerOf } from "../base/warnings.js";
import type { OptionNames } from "../base/options.js";
import { Buffers } from "./buffers.js";
import { Feeder } from "./feeder.js";
import { findRecordFiles } from "./find.js";
import { Order, type OrderOptions } from "./order.js";
import { Pool } from "./pool.js";
import { RecordFile } from "./record-file.js";
import type { Rows } from "./rows.js";
import { rowsOf } from "./scanner.js";

/** The options of {@link readRecords}, which the readers of Examples take too. */
export interface ReadRecordsOptions extends SourceOptions, OrderOptions {
  /** A split of a TensorFlow Datasets folder, such as `train`. */
  split?: string;
  /** Is called for each damaged record, which is then skipped. Without it, reading throws there. */
  onDamage?: (error: TensorProtoError) => void;
}

export const RECORD_OPTIONS: OptionNames<ReadRecordsOptions> = {
  ...SOURCE_OPTIONS,
  shard: true,
  shuffle: true,
  interleave: true,
  split: true,
  onDamage: true,
};

export interface Part {
  rows?: Rows;
  endsBatch: boolean;
}

/** One pass over a source. Its options are checked at once, and nothing is read until `open`. */
export class DataSet {
  readonly session: Session;
  readonly #order: Order;
  readonly #split: string | undefined;
  readonly #onDamage: ReadRecordsOptions["onDamage"];
  #files: RecordFile[] = [];

  /** A caller that takes more options than these passes its own `warn`. */
  constructor(options: ReadRecordsOptions = {}, warn: Warn = warnerOf(options, RECORD_OPTIONS)) {
    this.session = new Session(options, warn);
    this.#order = new Order(options);
    const { split, onDamage } = options;
    if (onDamage !== undefined && typeof onDamage !== "function") {
      unexpected("onDamage as a function", onDamage);
    }
    this.#split = split === undefined ? undefined : checkText(split, "a split");
    this.#onDamage = onDamage;
  }

  /** A sequence that makes a new pass each time that it is iterated. Bad options throw at once. */
  static passes<Item>(
    options: ReadRecordsOptions | undefined,
    read: (set: DataSet) => AsyncGenerator<Item>,
    warn: Warn = warnerOf(options, RECORD_OPTIONS),
  ): AsyncIterable<Item> {
    let next = new DataSet(options, warn);
    return {
      [Symbol.asyncIterator]() {
        const set = next;
        next = new DataSet(options, warn);
        return read(set);
      },
    };
  }

  async open(source: unknown): Promise<void> {
    const inputs = await findRecordFiles(this.session, source, this.#split);
    this.#files = inputs.map((input) => new RecordFile(input));
    this.session.onClose(() => Promise.all(this.#files.map((file) => file.close())));
  }

  readonly #report = (error: TensorProtoError): void => {
    if (!this.#onDamage) throw error;
    this.#onDamage(error);
  };

  /**
   * The records from the very start, whatever the shard and order. If `isPreview`, `parts` will
   * still give them all, and damage is left for that to report in its place.
   */
  async *sample(isPreview: boolean): AsyncGenerator<Rows> {
    let isEmpty = true;
    for (const file of this.#files) {
      for await (const found of isPreview ? file.preview() : await file.start()) {
        if (!("error" in found)) {
          isEmpty = false;
          yield rowsOf(found, file.input.name);
        } else if (!isPreview) {
          this.#report(found.error);
        } else if (!this.#onDamage) {
          if (isEmpty) throw found.error;
          return;
        }
      }
    }
  }

  /**
   * Batches of `size` records; the last, or the last before a fault, may have fewer. One that would
   * have more than `partBytes` comes in parts, as its records arrive. Each part is valid until the
   * next is asked for or, if `areLent`, until the next batch is.
   */
  async *parts(size: number, partBytes: number, areLent = false): AsyncGenerator<Part> {
    const { lanes, buffer, pick, isPlain } = this.#order;
    // Records that keep their order are lent where they were read. Others wait for a whole batch.
    const buffers = new Buffers(areLent && isPlain && partBytes < Infinity);
    const comesInParts = (pool: Pool): boolean =>
      areLent ? buffers.areLent : pool.bytesPerRecord * size > partBytes;
    const feeder = new Feeder(this.#order.sharesOf(this.#files), lanes, buffers, this.#report);
    const pool = new Pool();
    const failures: unknown[] = [];
    let missing = size;
    for (let hasMore = true; hasMore;) {
      // A batch that has begun gets only what it lacks, so that the rest of a piece is not copied.
      const most = isPlain && pool.length > 0 ? missing - pool.length : Infinity;
      hasMore = await feeder.feed(pool, most).catch((error: unknown) => {
        failures.push(error);
        return false;
      });
      const heldBack = hasMore ? buffer - 1 : 0;
      const mayBeShort = !hasMore || comesInParts(pool);
      while (pool.length - heldBack >= (mayBeShort ? 1 : missing)) {
        this.session.check();
        const count = Math.min(missing, pool.length - heldBack);
        missing -= count;
        yield { rows: pool.take(count, pick), endsBatch: missing === 0 };
        if (missing > 0) continue;
        missing = size;
        buffers.reclaim();
      }
    }
    this.session.check();
    if (missing < size) yield { endsBatch: true };
    if (failures.length > 0) throw failures[0];
  }
}
