// Writes a TFRecord file of any size, a buffer at a time.
import { encode } from "../core/codec.js";
import { checkBytes, checkInteger, checkString } from "../base/check.js";
import { quote, TensorProtoError, unexpected } from "../base/errors.js";
import type { Bytes, Tensor } from "../base/types.js";
import { warnerOf, type WarningOptions } from "../base/warnings.js";
import { checkOptions, type OptionNames } from "../base/options.js";
import { atExit } from "../io/at-exit.js";
import type { Compression } from "../io/compression.js";
import { deflating } from "../io/deflater.js";
import { absolutePath } from "../io/node.js";
import { split } from "../io/tree.js";
import { commitAll, createSink, type Sink, type WriteTarget } from "../io/output.js";
import { checkRecordSize, frameRecords, Framer, FRAMING_BYTES } from "./frame.js";

/** The options of {@link createRecordWriter}. */
export interface RecordWriterOptions extends WarningOptions {
  /** Deals the records out to this many files, such as `train-00000-of-00008.tfrecord`. */
  shards?: number;
  /** By default none, or gzip for a path that ends in `.gz`. */
  compression?: "gzip" | "zlib";
}

/** Writes the records of one TFRecord file, or of its shards. {@link createRecordWriter} makes one. */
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
/** Each shard has an open file and a buffer. */
const MAX_SHARDS = 4096;

function payloadOf(record: Bytes | Tensor | string): Uint8Array {
  if (typeof record === "string") return checkString(record);
  return !ArrayBuffer.isView(record) && "dtype" in Object(record)
    ? encode(record as Tensor)
    : checkBytes(record, "a record");
}

/** Gives the bytes of a TFRecord file. A tensor is written as by `encode`, and a string as UTF-8. */
export function writeRecords(records: Iterable<Bytes | Tensor | string>): Uint8Array<ArrayBuffer> {
  const isList = typeof records === "object" && Symbol.iterator in Object(records);
  if (!isList || ArrayBuffer.isView(records)) unexpected("a list of records", records);
  return frameRecords(Array.from(records, payloadOf));
}

const WRITER_OPTIONS: OptionNames<RecordWriterOptions> = {
  compression: true,
  shards: true,
  onWarning: true,
};

function compressionFor(target: WriteTarget, compression: unknown): Compression | undefined {
  if (compression === "gzip" || compression === "zlib") return compression;
  if (compression !== undefined) unexpected('compression as "gzip" or "zlib"', compression);
  const path = target instanceof URL ? target.pathname : target;
  return typeof path === "string" && /\.gz$/i.test(path) ? "gzip" : undefined;
}

/** "train.tfrecord.gz" gives "train-00000-of-00008.tfrecord.gz", and so on. */
export function shardPaths(target: string | URL, count: number): string[] {
  const [folder, name] = split(absolutePath(target));
  const [, stem, ending] = /^(.+?)((?:\.[a-z]\w*)?(?:\.gz)?)$/is.exec(name) ?? [];
  const padded = (number: number): string => String(number).padStart(5, "0");
  return Array.from(
    { length: count },
    (_, shard) => `${folder}${stem}-${padded(shard)}-of-${padded(count)}${ending}`,
  );
}

function targetsOf(target: WriteTarget, shards: unknown): WriteTarget[] {
  if (shards === undefined) return [target];
  const count = checkInteger(shards, "shards", 1, MAX_SHARDS);
  if (typeof target === "string" || target instanceof URL) return shardPaths(target, count);
  return unexpected("a path, as shards are several files", target);
}

/** One file, and the records that wait for it. */
interface Shard {
  sink: Promise<Sink>;
  framer?: Framer;
}

class Writer implements RecordWriter {
  readonly #shards: Shard[];
  readonly #stopWatching: Promise<() => void>;
  #count = 0;
  /** Settles when all that was handed to the sinks has been written. */
  #written: Promise<void>;
  /** The same for all but the last buffer, which is written while the next one fills. */
  #room: Promise<void>;
  #ended: Promise<void> | undefined;

  constructor(sinks: Promise<Sink>[], onLost: (count: number) => void) {
    this.#shards = sinks.map((sink) => ({ sink }));
    // A signal is someone's wish to stop, whereas a plain end means that `close` was forgotten.
    this.#stopWatching = atExit((signal) => signal ?? onLost(this.#count));
    this.#written = this.#room = this.#stopWatching.then(() => undefined);
    this.#enqueue(() => Promise.all(sinks));
    this.#room = this.#written;
    // A failure comes out of the next call.
    for (const sink of sinks) sink.catch(() => undefined);
  }

  #enqueue(step: () => Promise<unknown>): void {
    this.#room = this.#written;
    this.#written = this.#written.then(async () => {
      try {
        await step();
      } catch (error) {
        await this.#giveUp(error);
        throw error;
      }
    });
    this.#written.catch(() => {
      this.#room = this.#written;
    });
  }

  #flush({ sink, framer }: Shard): void {
    const bytes = framer?.seal();
    if (bytes) this.#enqueue(async () => (await sink).write(bytes));
  }

  async #giveUp(reason: unknown): Promise<void> {
    (await this.#stopWatching)();
    for (const { sink } of this.#shards) await (await sink.catch(() => undefined))?.abort(reason);
  }

  /** It is not `async`, because a new promise for each record would cost more than copying it. */
  write(record: Bytes | Tensor | string): Promise<void> {
    try {
      this.#add(record);
      return this.#room;
    } catch (error) {
      return Promise.reject(error as Error);
    }
  }

  #add(record: Bytes | Tensor | string): void {
    if (this.#ended) {
      throw new TensorProtoError("INVALID_ARGUMENT", "expected an open writer, found a closed one");
    }
    const payload = payloadOf(record);
    checkRecordSize(payload);
    const shard = this.#shards[this.#count++ % this.#shards.length] as Shard;
    if (!shard.framer?.add(payload)) {
      this.#flush(shard);
      shard.framer = new Framer(Math.max(BUFFER_BYTES, FRAMING_BYTES + payload.length));
      shard.framer.add(payload);
    }
  }

  close(): Promise<void> {
    return (this.#ended ??= (async () => {
      for (const shard of this.#shards) this.#flush(shard);
      this.#enqueue(async () => commitAll(await Promise.all(this.#shards.map(({ sink }) => sink))));
      await this.#written;
      (await this.#stopWatching)();
    })());
  }

  async abort(reason?: unknown): Promise<void> {
    if (this.#ended) return;
    this.#ended = Promise.reject(
      new TensorProtoError("INVALID_ARGUMENT", "expected an open writer, found an aborted one"),
    );
    this.#ended.catch(() => undefined);
    await this.#giveUp(reason);
  }
}

/**
 * Starts a TFRecord file at a path, where it appears whole or not at all, or on a stream.
 *
 * @example
 * ```js
 * const writer = createRecordWriter("train.tfrecord.gz");
 * for (const record of records) await writer.write(record);
 * await writer.close();
 * ```
 */
export function createRecordWriter(
  target: WriteTarget,
  options?: RecordWriterOptions,
): RecordWriter {
  const warn = warnerOf(options, WRITER_OPTIONS);
  const given = checkOptions(options, WRITER_OPTIONS);
  const compression = compressionFor(target, given.compression);
  const sinks = targetsOf(target, given.shards).map(async (each) => {
    const sink = await createSink(each);
    return compression ? deflating(sink, compression) : sink;
  });
  const name =
    typeof target === "string" || target instanceof URL ? quote(String(target)) : "a stream";
  return new Writer(sinks, (count) => {
    warn({
      code: "UNCLOSED_WRITER",
      message: `the process has ended before the writer of ${name} was closed, so its ${count} records are lost: await its close()`,
    });
  });
}
