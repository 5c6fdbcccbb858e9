// Byte ranges, whatever they come from.
import { describe, quote, TensorProtoError } from "../base/errors.js";
import { checkBytes } from "../base/check.js";
import type { Session } from "./session.js";
import { naming } from "./faults.js";

/** No source is asked for more at once. */
const MAX_REQUEST = 64 << 20;
/** A caller's own source may pay by the byte, so little is read that is not wanted. */
const DEFAULT_MAX_GAP = 1 << 10;
const BLOB_MAX_GAP = 1 << 16;

/** Anything that can be read by ranges. */
export interface ByteSource {
  /** The file's name, or its path within a dropped folder, with `/` between the parts. */
  readonly name: string;
  /** The file's length in bytes. */
  readonly size: number;
  /** Gives exactly `length` bytes, which must not change afterwards. The range lies in the file. */
  read(offset: number, length: number): Promise<Uint8Array>;
}

export interface Range {
  offset: number;
  size: number;
}

export function part(bytes: Uint8Array, { offset, size }: Range): Uint8Array {
  return bytes.subarray(offset, offset + size);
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

function bufferOf(blob: Blob): Promise<ArrayBuffer> {
  if (typeof blob.arrayBuffer === "function") return blob.arrayBuffer();
  // A Blob of jsdom has no other way to its bytes.
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as ArrayBuffer);
    reader.onerror = () => reject(reader.error ?? new Error("the Blob could not be read"));
    reader.readAsArrayBuffer(blob);
  });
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
    /** Reading through a gap of up to this many bytes costs less than another request. */
    readonly maxGap = DEFAULT_MAX_GAP,
  ) {
    this.#content = content;
  }

  static ofBytes(session: Session, name: string, bytes: Uint8Array): Data {
    return new Data(session, name, bytes.length, bytes);
  }

  static ofSource(session: Session, source: ByteSource, maxGap?: number): Data {
    const fill: Fill = async (target, offset) => {
      const found = await source.read(offset, target.length);
      const bytes = checkBytes(found, "what a source reads");
      if (bytes.length !== target.length) throw cutShort(source.name, offset + bytes.length);
      target.set(bytes);
    };
    return new Data(session, source.name, source.size, fill, maxGap);
  }

  static ofBlob(session: Session, name: string, blob: Blob): Data {
    const read = async (offset: number, length: number): Promise<Uint8Array> =>
      new Uint8Array(await bufferOf(blob.slice(offset, offset + length)));
    return Data.ofSource(session, { name, size: blob.size, read }, BLOB_MAX_GAP);
  }

  /** A range of this file as a file of its own, such as a member of an archive. */
  part(name: string, start: number, size: number): Data {
    const fill: Fill = (target, offset) => this.fill(target, start + offset);
    return new Data(this.session, name, size, fill, this.maxGap);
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

const sourceTitle = (name: string): string => (name === "" ? "the source" : quote(name));

export function joinBytes(pieces: readonly Uint8Array[]): Uint8Array {
  const whole = allocate(pieces.reduce((sum, { length }) => sum + length, 0));
  let filled = 0;
  for (const piece of pieces) {
    whole.set(piece, filled);
    filled += piece.length;
  }
  return whole;
}

export function cutShort(name: string, end: number): TensorProtoError {
  return naming(
    name,
    new TensorProtoError(
      "IO_ERROR",
      `${sourceTitle(name)} did not give the bytes asked for, but stopped at ${end}; if it has changed, open it again`,
    ),
  );
}

export function ioError(name: string, cause: unknown): TensorProtoError {
  if (cause instanceof TensorProtoError) return cause;
  const reason = cause instanceof Error ? quote(cause.message).slice(1, -1) : describe(cause);
  return naming(
    name,
    new TensorProtoError("IO_ERROR", `could not read ${sourceTitle(name)}: ${reason}`, { cause }),
  );
}
