// The records of a data set's file, by their numbers.
import type { Range } from "../display/geometry.js";
import {
  DataStream,
  type Found,
  listInputs,
  type Position,
  scanInput,
  Scanner,
  Session,
} from "../display/library.js";
import { faultOf } from "../display/words.js";
import type { Origin } from "./origin.js";
import { Pace } from "./pace.js";

/** A damaged record keeps its number, and gives the reason in place of its bytes. */
export type StoredRecord = Uint8Array | string;

/** A scanner, and the last thing that it found. */
interface Cursor {
  scanner: Scanner;
  found: Found | undefined;
}

/** The numbers of the records that a scanner has found. A fault that ends the file has none. */
function numbersIn(found: Found): Range {
  if (!("error" in found)) return { start: found.start.record, end: found.end.record };
  const { record } = found;
  return record === undefined ? { start: Infinity, end: 0 } : { start: record, end: record + 1 };
}

function recordIn(found: Found, record: number): StoredRecord {
  if ("error" in found) return found.error.message;
  const at = 2 * (record - found.start.record);
  const [offset, size] = [found.ranges[at]!, found.ranges[at + 1]!];
  return found.bytes.slice(offset, offset + size);
}

export class RecordFile {
  /** How many records are known, which is all of them once `isCounted`. */
  count = 0;
  isCounted = false;
  /** The mean size of the records that are counted so far. */
  meanSize = NaN;
  /** The first thing found wrong while counting. */
  failure: string | null = null;
  readonly #origin: Origin;
  /** The places that reading can start from. Compressed data has only the first. */
  readonly #landmarks: Position[] = [{ record: 0, offset: 0 }];
  #counter: Promise<Scanner> | undefined;
  #counting: Promise<void> | undefined;
  /** Where the last page ended, so that the next need not start over. */
  #resting: Cursor | undefined;

  constructor(origin: Origin) {
    this.#origin = origin;
  }

  async #scanFrom(start: Position): Promise<Scanner> {
    const { sources, warn } = this.#origin;
    const input = (await listInputs(new Session({ onWarning: warn }), sources[0]))[0]!;
    if (start.offset === 0) return scanInput(input);
    return new Scanner(new DataStream(await input.open(), start.offset), {
      name: input.name,
      start,
    });
  }

  /** Counts until the file ends, the time is up, or `count` records are known. */
  async countUntil({ deadline = Infinity, count = Infinity }): Promise<void> {
    while (!this.isCounted && this.count < count && performance.now() < deadline) {
      // Two requests may overlap, and a scanner takes one at a time.
      await (this.#counting ??= this.#countMore().finally(() => (this.#counting = undefined)));
    }
  }

  async #countMore(): Promise<void> {
    try {
      const scanner = await (this.#counter ??= this.#scanFrom(this.#landmarks[0]!));
      const found = await scanner.next();
      if (found) return this.#pass(found);
      await scanner.close();
    } catch (error) {
      this.failure ??= faultOf(error).message;
    }
    this.isCounted = true;
  }

  #pass(found: Found): void {
    this.count = Math.max(this.count, numbersIn(found).end);
    if ("error" in found) this.failure ??= found.error.message;
    else {
      this.meanSize = found.end.offset / this.count;
      if (!this.#origin.file!.compression) this.#landmarks.push(found.start);
    }
  }

  async #cursorBefore(record: number): Promise<Cursor> {
    const landmark = this.#landmarks.findLast((place) => place.record <= record)!;
    const resting = this.#resting;
    this.#resting = undefined;
    const at = resting?.found ? numbersIn(resting.found).start : -1;
    if (resting && at >= landmark.record && at <= record) return resting;
    await resting?.scanner.close();
    const scanner = await this.#scanFrom(landmark);
    return { scanner, found: await scanner.next() };
  }

  async read({ start, end }: Range): Promise<StoredRecord[]> {
    const [cursor, pace] = [await this.#cursorBefore(start), new Pace()];
    const page: StoredRecord[] = [];
    for (; cursor.found; cursor.found = await cursor.scanner.next()) {
      const numbers = numbersIn(cursor.found);
      const last = Math.min(end, numbers.end);
      for (let record = Math.max(start, numbers.start); record < last; record++) {
        page.push(recordIn(cursor.found, record));
      }
      if (numbers.end >= end) break;
      if (pace.isDue) await pace.pause();
    }
    this.#resting = cursor;
    return page;
  }
}
