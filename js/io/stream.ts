// A file's bytes from front to back.
import { checkBytes } from "../base/check.js";
import type { TensorProtoError } from "../base/errors.js";
import { type Data, ioError } from "./data.js";
import type { Session } from "./session.js";

export interface Stream {
  /** Fills `target`, or at the end or a fault only its start. Gives the number of bytes. */
  fill(target: Uint8Array): Promise<number>;
  /** The offset at which it will end, if that is known. */
  readonly size?: number;
  /** The stored bytes that have been used up. */
  readonly position: number;
  /** Why the bytes ended early. */
  readonly fault?: TensorProtoError;
  /** Lets go of whatever the stream holds. It may be called at any time, and more than once. */
  close(): Promise<void>;
}

/** A stream of a user's: of the web, of Node, or any other that gives pieces of bytes. */
export type Chunks = { getReader(): ChunkReader } | AsyncIterable<Uint8Array>;

export class DataStream implements Stream {
  constructor(
    readonly data: Data,
    public position = 0,
  ) {}

  get size(): number {
    return this.data.size;
  }

  async fill(target: Uint8Array): Promise<number> {
    const size = Math.min(target.length, this.data.size - this.position);
    await this.data.fill(target.subarray(0, size), this.position);
    this.position += size;
    return size;
  }

  close(): Promise<void> {
    return Promise.resolve();
  }
}

export interface ChunkReader {
  read(): Promise<{ done?: boolean; value?: unknown }>;
  cancel(): Promise<unknown>;
}

/** Safari's web streams cannot be iterated. */
function readerOf(chunks: Chunks): ChunkReader {
  if ("getReader" in chunks) return chunks.getReader();
  const iterator = chunks[Symbol.asyncIterator]();
  return {
    read: () => iterator.next(),
    async cancel() {
      // A Node stream's iterator would wait for the read that is pending.
      (chunks as { destroy?: () => void }).destroy?.();
      await iterator.return?.();
    },
  };
}

export class ChunkStream implements Stream {
  position = 0;
  readonly #session: Session;
  readonly #name: string;
  readonly #reader: ChunkReader;
  #rest: Uint8Array = new Uint8Array(0);
  #isDone = false;
  readonly #abort = (): void => void this.close();

  constructor(session: Session, name: string, chunks: Chunks) {
    this.#session = session;
    this.#name = name;
    try {
      this.#reader = readerOf(chunks);
    } catch (cause) {
      throw ioError(name, cause);
    }
    // Cancelling is what ends a read that is waiting.
    session.signal?.addEventListener("abort", this.#abort);
  }

  /** The next piece, as it came; undefined at the end. */
  async next(): Promise<Uint8Array | undefined> {
    try {
      this.#session.check();
      const { done, value } = this.#isDone ? { done: true } : await this.#reader.read();
      this.#session.check();
      if (!done) return checkBytes(value, "a stream's chunk");
    } catch (cause) {
      await this.close();
      this.#session.check();
      throw ioError(this.#name, cause);
    }
    await this.close();
    return undefined;
  }

  async fill(target: Uint8Array): Promise<number> {
    let filled = 0;
    while (filled < target.length) {
      const chunk = this.#rest.length > 0 ? this.#rest : await this.next();
      if (!chunk) break;
      const taken = chunk.subarray(0, target.length - filled);
      target.set(taken, filled);
      filled += taken.length;
      this.#rest = chunk.subarray(taken.length);
    }
    this.position += filled;
    return filled;
  }

  async close(): Promise<void> {
    if (this.#isDone) return;
    this.#isDone = true;
    this.#session.signal?.removeEventListener("abort", this.#abort);
    // A stream that has failed fails again here, with nothing new to say.
    await this.#reader.cancel().catch(() => undefined);
  }
}
