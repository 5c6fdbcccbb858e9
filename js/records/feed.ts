// Brings in the records of a file for a listing, a batch of whole ones at a time.
import { within } from "../runtime/errors.js";
import { parse } from "../runtime/files-module.js";
import { checkInflatedSize, openStream } from "../io/compression.js";
import { type Data, part, type Range } from "../io/data.js";
import type { Stream } from "../io/stream.js";
import { type Buffers, CHUNK_BYTES, Chunks, LARGE } from "./chunks.js";

export interface RecordFile {
  data: Data;
  isCompressed: boolean;
  /** Length-delimited messages, not a TFRecord. */
  isStream: boolean;
  /** The large buffer of the last pass, so that two are never in memory. */
  spare?: WeakRef<Uint8Array>;
}

/** Its offset is in the inflated file. */
export interface Batch extends Range {
  bytes: Uint8Array;
  firstRecord: number;
  count: number;
}

export class Feed {
  readonly #file: RecordFile;
  readonly #buffers: Buffers = [];
  #stream: Stream | undefined;
  /** While the batches are being read, and afterwards only what was last loaded. */
  #chunks: Pick<Chunks, "loaded"> | undefined;

  constructor(file: RecordFile) {
    this.#file = file;
    this.#buffers[LARGE] = file.spare?.deref();
    file.spare = undefined;
  }

  /** The stored bytes that have been read. */
  get position(): number {
    return this.#stream?.position ?? 0;
  }

  /** The bytes of a range if they are still in memory, valid until the next `await`. */
  peek({ offset, size }: Range): Uint8Array | undefined {
    const loaded = this.#chunks?.loaded;
    if (!loaded || offset < loaded.offset || offset + size > loaded.offset + loaded.bytes.length) {
      return undefined;
    }
    return part(loaded.bytes, { offset: offset - loaded.offset, size });
  }

  /** Each batch's bytes are valid until the next one is asked for. */
  async *batches(): AsyncGenerator<Batch> {
    const { data, isCompressed, isStream } = this.#file;
    const stream = (this.#stream = await openStream(data, isCompressed));
    const limits = isCompressed
      ? { checkSize: (size: number) => checkInflatedSize(data, size) }
      : { size: data.size };
    const chunks = (this.#chunks = new Chunks(stream, { buffers: this.#buffers, ...limits }));
    let record = 0;
    try {
      for (;;) {
        if (chunks.needsMore) await chunks.load();
        const { bytes, offset } = chunks;
        const { size, count, nextSize } = parse(bytes, (wasm, input) =>
          wasm.measureBatch(...input, isStream),
        );
        chunks.pass(size, nextSize);
        if (count === 0 && chunks.isLast) break;
        const batch = { offset, size, bytes: bytes.subarray(0, size), firstRecord: record, count };
        if (count > 0) yield batch;
        record += count;
      }
      const { cut } = chunks;
      if (cut) throw cut;
    } catch (error) {
      throw within(`record ${record}`, error, chunks.offset);
    } finally {
      // Entries keep the feed alive, and should keep little else.
      const large = this.#buffers.splice(0)[LARGE];
      if (large) this.#file.spare = new WeakRef(large);
      const { loaded } = chunks;
      const isSmall = loaded && loaded.bytes.buffer.byteLength <= 2 * CHUNK_BYTES;
      this.#chunks = isSmall ? { loaded } : undefined;
      await stream.close();
    }
    if (stream.fault) throw stream.fault;
  }
}
