// Byte ranges, whatever they come from.
import { describe, quote, TensorProtoError } from "../../errors.js";
import { checkBytes } from "../../runtime/check.js";
import type { ByteSource, OpenOptions } from "../types.js";

/** No source is asked for more at once. */
const MAX_REQUEST = 64 << 20;

/** What all the parts of one open file share. */
export class Session {
  isClosed = false;

  constructor(readonly options: OpenOptions) {}

  check(): void {
    this.options.signal?.throwIfAborted();
    if (this.isClosed) {
      throw new TensorProtoError("INVALID_ARGUMENT", "expected an open file, found a closed one");
    }
  }

  progress(done: number, total: number): void {
    this.options.onProgress?.(done, total);
  }
}

/** Memory that is about to be overwritten, so need not be zeroed. */
export function allocate(size: number): Uint8Array {
  const node = (globalThis as Partial<typeof globalThis>).Buffer;
  try {
    return node ? new Uint8Array(node.allocUnsafeSlow(size).buffer) : new Uint8Array(size);
  } catch (cause) {
    throw new TensorProtoError("OUT_OF_MEMORY", `there is not enough memory for ${size} bytes`, {
      cause,
    });
  }
}

/** Fills all of `target` from `offset` on. */
export type Fill = (target: Uint8Array, offset: number) => Promise<void>;

/** One file. Ranges must lie within it. */
export class Data {
  readonly #content: Uint8Array | Fill;

  constructor(
    readonly session: Session,
    readonly name: string,
    readonly size: number,
    content: Uint8Array | Fill,
  ) {
    this.#content = content;
  }

  static ofBytes(session: Session, name: string, bytes: Uint8Array): Data {
    return new Data(session, name, bytes.length, bytes);
  }

  static ofSource(session: Session, source: ByteSource): Data {
    return new Data(session, source.name, source.size, async (target, offset) => {
      const found = await source.read(offset, target.length);
      const bytes = checkBytes(found, "what a source reads");
      if (bytes.length !== target.length) throw cutShort(source.name, offset + bytes.length);
      target.set(bytes);
    });
  }

  /** The result may be the user's own memory: it must be neither changed nor handed out. */
  async read(offset: number, size: number): Promise<Uint8Array> {
    this.session.check();
    if (typeof this.#content !== "function") return this.#view(this.#content, offset, size);
    const bytes = allocate(size);
    await this.fill(bytes, offset);
    return bytes;
  }

  async fill(target: Uint8Array, offset: number): Promise<void> {
    const content = this.#content;
    for (let at = 0; at < target.length; at += MAX_REQUEST) {
      this.session.check();
      const piece = target.subarray(at, at + MAX_REQUEST);
      try {
        if (typeof content === "function") await content(piece, offset + at);
        else piece.set(this.#view(content, offset + at, piece.length));
      } catch (cause) {
        this.session.check();
        throw ioError(this.name, cause);
      }
    }
  }

  /** The buffer may have been detached or shrunk since. */
  #view(bytes: Uint8Array, offset: number, size: number): Uint8Array {
    if (bytes.length < this.size) throw cutShort(this.name, bytes.length);
    return bytes.subarray(offset, offset + size);
  }
}

const nameOf = (name: string): string => (name === "" ? "the source" : quote(name));

export function cutShort(name: string, end: number): TensorProtoError {
  return new TensorProtoError(
    "IO_ERROR",
    `${nameOf(name)} did not give the bytes asked for, but stopped at ${end}; if it has changed, open it again`,
  );
}

export function ioError(name: string, cause: unknown): TensorProtoError {
  if (cause instanceof TensorProtoError) return cause;
  const reason = cause instanceof Error ? quote(cause.message).slice(1, -1) : describe(cause);
  return new TensorProtoError("IO_ERROR", `could not read ${nameOf(name)}: ${reason}`, { cause });
}
