// gzip and zlib. The platform inflates several times faster than pako, but drops the bytes before a
// fault, and may stop after one member. So it goes first, and if it fails or stops early, pako
// reads the file again and takes over at the same byte.
import type { TensorProtoError } from "../base/errors.js";
import { allocate } from "./data.js";
import { findNode } from "./node.js";
import { Session } from "./session.js";
import { type Chunks, ChunkStream, type Stream } from "./stream.js";

/** A browser inflates each piece whole, to up to a thousand times its size. */
const BROWSER_PIECE_BYTES = 1 << 16;
const NODE_PIECE_BYTES = 1 << 20;
const MIN_QUICK_BYTES = 1 << 19;
const SKIP_BYTES = 1 << 20;
const GZIP_FIRST_BYTE = 0x1f;

interface Platform {
  output: Chunks;
  /** After the output has ended: whether the input was all used. */
  isComplete(): boolean;
}

async function* piecesOf(stored: Stream, size: number): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  for (let isFull = true; isFull;) {
    const piece = allocate(size) as Uint8Array<ArrayBuffer>;
    const filled = await stored.fill(piece);
    if (filled > 0) yield piece.subarray(0, filled);
    isFull = filled === size;
  }
}

/** Node's zlib runs on another thread. Its DecompressionStream would go back and forth too often. */
function inNode(node: NodeJS.Process, stored: Stream): Platform {
  const options = { chunkSize: NODE_PIECE_BYTES, highWaterMark: 2 * NODE_PIECE_BYTES };
  const engine = node.getBuiltinModule("node:zlib").createUnzip(options);
  const pieces = piecesOf(stored, NODE_PIECE_BYTES);
  // A failure also destroys the engine, and so comes out of its output.
  node.getBuiltinModule("node:stream").pipeline(pieces, engine, () => undefined);
  return {
    output: engine,
    isComplete: () => engine.writableEnded && engine.bytesWritten === stored.position,
  };
}

async function inBrowser(stored: Stream): Promise<Platform> {
  const pieces = piecesOf(stored, BROWSER_PIECE_BYTES);
  const first = (await pieces.next()).value as Uint8Array<ArrayBuffer>;
  const input = new ReadableStream<BufferSource>({
    start: (queue) => queue.enqueue(first),
    async pull(queue) {
      const next = await pieces.next();
      if (next.done) queue.close();
      else queue.enqueue(next.value);
    },
  });
  const engine = new DecompressionStream(first[0] === GZIP_FIRST_BYTE ? "gzip" : "deflate");
  // It fails at any bytes after the first member.
  return { output: input.pipeThrough(engine), isComplete: () => true };
}

export class Inflater implements Stream {
  readonly #stored: Stream;
  readonly #reopen: (() => Promise<Stream>) | undefined;
  #quick: { platform: Platform; stream: Stream } | undefined;
  #exact: Stream | undefined;
  #inflated = 0;
  #isTried = false;
  #isClosed = false;

  /** `reopen` gives the stored bytes again. Without it, pako does all the work. */
  constructor(stored: Stream, reopen?: () => Promise<Stream>) {
    this.#stored = stored;
    this.#reopen = reopen;
  }

  get position(): number {
    return (this.#exact ?? this.#stored).position;
  }

  /** The size of the compressed file or, where that is unknown, of as much as has been read. */
  get storedSize(): number {
    return this.#stored.size ?? this.position;
  }

  get fault(): TensorProtoError | undefined {
    return this.#exact?.fault;
  }

  async fill(target: Uint8Array): Promise<number> {
    // The platform reads far ahead, which is a waste for a peek or a small file.
    const isLong = this.#isTried || target.length >= MIN_QUICK_BYTES;
    if (this.#reopen && !this.#exact && isLong) {
      // Whatever went wrong will go wrong again below, where it can be told exactly.
      const size = await this.#fillQuickly(target).catch(() => undefined);
      if (size !== undefined) return size;
    }
    return this.#isClosed ? 0 : (this.#exact ?? (await this.#startExact())).fill(target);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#stored.close();
    await this.#quick?.stream.close();
    await this.#exact?.close();
  }

  async #fillQuickly(target: Uint8Array): Promise<number | undefined> {
    if (!this.#quick) {
      this.#isTried = true;
      const node = findNode();
      const platform = node ? inNode(node, this.#stored) : await inBrowser(this.#stored);
      this.#quick = { platform, stream: new ChunkStream(new Session(), "", platform.output) };
    }
    const size = await this.#quick.stream.fill(target);
    if (size < target.length && !this.#quick.platform.isComplete()) return undefined;
    this.#inflated += size;
    return size;
  }

  async #startExact(): Promise<Stream> {
    const { ExactInflater } = await import("./exact-inflater.js");
    let stored = this.#stored;
    if (this.#reopen && this.#isTried) {
      await Promise.all([stored.close(), this.#quick?.stream.close()]);
      stored = await this.#reopen();
    }
    const exact = (this.#exact = new ExactInflater(stored));
    if (this.#isClosed) await exact.close();
    const skipped = allocate(Math.min(SKIP_BYTES, this.#inflated));
    for (let left = this.#inflated; left > 0 && !this.#isClosed; left -= SKIP_BYTES) {
      await exact.fill(skipped.subarray(0, left));
    }
    return exact;
  }
}
