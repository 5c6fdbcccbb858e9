// Writes a TFRecord file of any size, a buffer at a time.
import { encode } from "../codec.js";
import { checkBytes, checkOptions, checkString } from "../runtime/check.js";
import { TensorProtoError, unexpected } from "../runtime/errors.js";
import type { Bytes, Tensor } from "../runtime/types.js";
import type { Compression } from "../io/compression.js";
import { deflating } from "../io/deflater.js";
import { createSink, type Sink, type WriteTarget } from "../io/output.js";
import { checkRecordSize, frameRecords, Framer, FRAMING_BYTES } from "./frame.js";

export interface RecordWriterOptions {
  /** By default none, or gzip for a path that ends in `.gz`. */
  compression?: "gzip" | "zlib";
}

export interface RecordWriter {
  /**
   * Copies the record at once: bytes, a string as UTF-8, or a tensor as by `encode`. Awaiting the
   * result keeps the writer from running ahead of its target.
   */
  write(record: Bytes | Tensor | string): Promise<void>;
  /** Writes what is left. Only now does a file appear, or replace the one that was there. */
  close(): Promise<void>;
  /** Gives up: leaves no file, or aborts the stream. It does nothing after `close`. */
  abort(reason?: unknown): Promise<void>;
}

const BUFFER_BYTES = 1 << 18;

function payloadOf(record: Bytes | Tensor | string): Uint8Array {
  if (typeof record === "string") return checkString(record);
  return "dtype" in Object(record) ? encode(record as Tensor) : checkBytes(record, "a record");
}

/** The bytes of a TFRecord file. A tensor is written as by `encode`, and a string as UTF-8. */
export function writeRecords(records: Iterable<Bytes | Tensor | string>): Uint8Array<ArrayBuffer> {
  const isList = typeof records === "object" && Symbol.iterator in Object(records);
  if (!isList || ArrayBuffer.isView(records)) unexpected("a list of records", records);
  return frameRecords(Array.from(records, payloadOf));
}

function compressionFor(target: WriteTarget, options: unknown): Compression | undefined {
  const { compression } = checkOptions(options);
  if (compression === "gzip" || compression === "zlib") return compression;
  if (compression !== undefined) unexpected('compression as "gzip" or "zlib"', compression);
  const path = target instanceof URL ? target.pathname : target;
  return typeof path === "string" && path.endsWith(".gz") ? "gzip" : undefined;
}

class Writer implements RecordWriter {
  readonly #sink: Promise<Sink>;
  #framer = new Framer(BUFFER_BYTES);
  /** Settles when all that was handed to the sink has been written. */
  #written: Promise<unknown>;
  /** The same for all but the last buffer, which is written while the next one fills. */
  #room: Promise<unknown>;
  #ended: Promise<void> | undefined;

  constructor(sink: Promise<Sink>) {
    this.#sink = this.#written = this.#room = sink;
    // A failure comes out of the next call.
    sink.catch(() => undefined);
  }

  #enqueue(step: (sink: Sink) => Promise<void>): void {
    this.#room = this.#written;
    this.#written = this.#written.then(async () => {
      const sink = await this.#sink;
      try {
        await step(sink);
      } catch (error) {
        await sink.abort(error);
        throw error;
      }
    });
    this.#written.catch(() => {
      this.#room = this.#written;
    });
  }

  #flush(): void {
    const bytes = this.#framer.seal();
    if (bytes.length > 0) this.#enqueue((sink) => sink.write(bytes));
  }

  async write(record: Bytes | Tensor | string): Promise<void> {
    if (this.#ended) {
      throw new TensorProtoError("INVALID_ARGUMENT", "expected an open writer, found a closed one");
    }
    const payload = payloadOf(record);
    checkRecordSize(payload);
    if (!this.#framer.add(payload)) {
      const framer = new Framer(Math.max(BUFFER_BYTES, FRAMING_BYTES + payload.length));
      this.#flush();
      this.#framer = framer;
      framer.add(payload);
    }
    await this.#room;
  }

  close(): Promise<void> {
    return (this.#ended ??= (async () => {
      this.#flush();
      this.#enqueue((sink) => sink.commit());
      await this.#written;
    })());
  }

  async abort(reason?: unknown): Promise<void> {
    if (this.#ended) return;
    this.#ended = Promise.reject(
      new TensorProtoError("INVALID_ARGUMENT", "expected an open writer, found an aborted one"),
    );
    this.#ended.catch(() => undefined);
    await this.#sink.then(
      (sink) => sink.abort(reason),
      () => undefined,
    );
  }
}

/** Starts a TFRecord file at a path, where it appears whole or not at all, or on a stream. */
export function createRecordWriter(
  target: WriteTarget,
  options?: RecordWriterOptions,
): RecordWriter {
  const compression = compressionFor(target, options);
  const sink = createSink(target);
  return new Writer(compression ? sink.then((plain) => deflating(plain, compression)) : sink);
}
