// The one loop over a file of records. It finds the intact ones and the damage between them, and
// every reader of data sets and logs is built on it.
import type { Stream } from "../io/stream.js";
import { inFile } from "../io/faults.js";
import { TensorProtoError } from "../base/errors.js";
import { Buffers } from "./buffers.js";
import { HEADER_BYTES } from "./frame.js";
import { records, type Scan } from "./module.js";
import { type Loaded, ReadAhead } from "./read-ahead.js";
import { inRecord, type Rows } from "./rows.js";

/** A place between two records. The offset is in the inflated file. */
export interface Position {
  offset: number;
  record: number;
}

/** Intact records in a row. The bytes are valid until the scanner is asked for more. */
export interface Piece {
  bytes: Uint8Array;
  /** The offset and size of each record's payload in `bytes`. */
  ranges: Uint32Array;
  start: Position;
  end: Position;
}

export interface Damage {
  error: TensorProtoError;
  /** The number of the record that is lost. A fault that ends the file has none. */
  record?: number;
  /** The record's header is intact, so it is known to be just this one. */
  isPayload?: boolean;
  /** Where reading goes on, or starts to look for the next record. */
  end?: Position;
}

export type Found = Piece | Damage;

export interface ScannerOptions {
  /** The file's name in messages. */
  name?: string;
  /** Where the stream stands, if not at the start of the file. */
  start?: Position;
  /** The file has length-delimited messages, which have no checksums, and is no TFRecord. */
  isDelimited?: boolean;
  buffers?: Buffers;
}

export const rowsOf = ({ bytes, ranges, start }: Piece, name: string): Rows => ({
  bytes,
  ranges,
  placeOf: (row) => ({ file: name, record: start.record + row }),
});

const findHeader = (bytes: Uint8Array): number =>
  records.call((wasm, host) => wasm.findHeader(host.hold(bytes), bytes.length));

/** Whether some bytes start with the intact header of a record. */
export const startsRecord = (bytes: Uint8Array): boolean =>
  bytes.length >= HEADER_BYTES && findHeader(bytes.subarray(0, HEADER_BYTES)) === 0;

/** Whether the start of a file has a sign of records, though the first of them may be damaged. */
export const hasRecords = (head: Uint8Array): boolean =>
  records.call((wasm, host) => wasm.hasRecords(host.hold(head), head.length));

export class Scanner {
  readonly #stream: Stream;
  readonly #ahead: ReadAhead;
  readonly #name: string;
  readonly #isDelimited: boolean;
  #record: number;
  /** After a damaged header, the scanner has lost the place of the next record. */
  #state: "in step" | "lost" | "ended" = "in step";

  /** It starts to read at once, and owns the stream. */
  constructor(stream: Stream, options: ScannerOptions = {}) {
    const { start = { offset: 0, record: 0 }, buffers = new Buffers() } = options;
    this.#stream = stream;
    this.#ahead = new ReadAhead(stream, buffers, start.offset);
    this.#name = options.name ?? "";
    this.#isDelimited = options.isDelimited ?? false;
    this.#record = start.record;
  }

  /** The stored bytes that have been read. */
  get progress(): number {
    return this.#stream.position;
  }

  /** What is in memory. It is valid until the next `await`. */
  get loaded(): Loaded | undefined {
    return this.#ahead.loaded;
  }

  /** Gives undefined at the end of the file. After damage it goes on with the next intact record. */
  async next(): Promise<Found | undefined> {
    if (this.#state === "lost") await this.#passToHeader();
    while (this.#state !== "ended") {
      await this.#load();
      const { bytes, isLast } = this.#ahead;
      const scan = records.call((wasm, host) =>
        wasm.scanRecords(host.hold(bytes), bytes.length, this.#isDelimited),
      );
      if (scan.damage) return this.#passDamage(scan.damage, scan.nextSize);
      const piece = this.#passSound(scan);
      if (piece.ranges.length > 0) return piece;
      if (isLast) return this.#end();
    }
    return undefined;
  }

  async close(): Promise<void> {
    this.#state = "ended";
    this.#ahead.release();
    await this.#stream.close();
  }

  /** Goes through the rest of the file, and closes it. */
  async *[Symbol.asyncIterator](): AsyncGenerator<Found, void> {
    try {
      for (let found; (found = await this.next());) yield found;
    } finally {
      await this.close();
    }
  }

  get #here(): Position {
    return { offset: this.#ahead.offset, record: this.#record };
  }

  #placed(error: unknown): TensorProtoError {
    return inRecord(
      { file: this.#name, record: this.#record },
      error,
      this.#ahead.offset,
    ) as TensorProtoError;
  }

  #load(): Promise<void> {
    return this.#ahead.load().catch((error: unknown) => Promise.reject(this.#placed(error)));
  }

  #passSound({ payloads, size, nextSize }: Scan): Piece {
    const start = this.#here;
    const bytes = this.#ahead.bytes.subarray(0, size);
    this.#ahead.pass(size, nextSize);
    this.#record += payloads.length / 2;
    return { bytes, ranges: payloads, start, end: this.#here };
  }

  /** `size` is that of the damaged record, if its header is intact. */
  async #passDamage(damage: NonNullable<Scan["damage"]>, size?: number): Promise<Damage> {
    const { bytes, offset, left } = this.#ahead;
    let error = this.#placed(new TensorProtoError(damage.code, damage.message, damage));
    if (this.#isDelimited) {
      this.#state = "ended";
      return { error };
    }
    if (offset === 0 && !hasRecords(bytes)) {
      const { notRecords } = await import("./foreign.js");
      const foreign = notRecords({ head: bytes, size: left, path: this.#name });
      error = inFile(this.#name, foreign) as TensorProtoError;
    }
    if (size === undefined) this.#state = "lost";
    this.#ahead.pass(size ?? 1, HEADER_BYTES);
    return { error, record: this.#record++, isPayload: size !== undefined, end: this.#here };
  }

  /** Passes the bytes up to the next intact header, or the end. */
  async #passToHeader(): Promise<void> {
    while (this.#state === "lost") {
      await this.#load();
      const { bytes, isLast } = this.#ahead;
      const at = findHeader(bytes);
      const isFound = at + HEADER_BYTES <= bytes.length;
      this.#ahead.pass(isLast && !isFound ? bytes.length : at, HEADER_BYTES);
      if (isFound || isLast) this.#state = "in step";
    }
  }

  /** Says why the bytes that are left, if there are any, are no record. */
  #end(): Damage | undefined {
    this.#state = "ended";
    const { fault } = this.#stream;
    const { bytes, needed, left } = this.#ahead;
    if (fault && (bytes.length === 0 || fault.code !== "TRUNCATED")) {
      return { error: inFile(this.#name, fault) as TensorProtoError };
    }
    if (bytes.length === 0) return undefined;
    const expected = needed === undefined ? "a whole header" : `${needed} bytes`;
    const message = `the file is cut short: expected ${expected}, found ${left}. The records before it are whole; if the file is no longer being written, copy it again`;
    return { error: this.#placed(new TensorProtoError("TRUNCATED", message, { offset: 0 })) };
  }
}
