// A file's bytes from front to back, inflated or as they are.
import { TensorProtoError } from "../../errors.js";
import { allocate, type Data } from "./data.js";

export type Compression = "gzip" | "zlib";

export interface Stream {
  /** Fills `target`, or at the end or a fault only its start. Gives the number of bytes. */
  fill(target: Uint8Array): Promise<number>;
  /** The stored bytes that have been used up. */
  readonly position: number;
  /** Why the bytes ended early. */
  readonly fault?: TensorProtoError;
}

const MIN_INFLATED_LIMIT = 512 << 20;
const MAX_INFLATED_LIMIT = 2 ** 31 - 1;
const TRUSTED_RATIO = 100;
const PIECE_BYTES = 4 << 20;

export const compressionOf = (bytes: Uint8Array): Compression =>
  bytes[0] === 0x1f ? "gzip" : "zlib";

/** Refuses a message or record that is too large to inflate out of this file. */
export function checkInflatedSize(data: Data, size: number): void {
  const byRatio = Math.max(MIN_INFLATED_LIMIT, data.size * TRUSTED_RATIO);
  const limit = Math.min(MAX_INFLATED_LIMIT, byRatio);
  if (size <= limit) return;
  throw new TensorProtoError(
    "LIMIT_EXCEEDED",
    `${data.size} compressed bytes hold a part that inflates past the limit of ${limit} bytes; if you trust the file, decompress it first`,
  );
}

export async function openStream(data: Data, isCompressed: boolean): Promise<Stream> {
  if (isCompressed) return new (await import("./inflater.js")).Inflater(data);
  return {
    position: 0,
    async fill(this: { position: number }, target) {
      const size = Math.min(target.length, data.size - this.position);
      await data.fill(target.subarray(0, size), this.position);
      this.position += size;
      return size;
    },
  };
}

export async function inflateWhole(data: Data): Promise<Uint8Array> {
  const stream = await openStream(data, true);
  const pieces: Uint8Array[] = [];
  let total = 0;
  for (let isFull = true; isFull;) {
    const piece = allocate(Math.min(PIECE_BYTES, total + 4 * data.size + 1));
    const size = await stream.fill(piece);
    checkInflatedSize(data, (total += size));
    pieces.push(piece.subarray(0, size));
    isFull = size === piece.length;
  }
  if (stream.fault) throw stream.fault;
  const whole = allocate(total);
  pieces.reduce((at, piece) => (whole.set(piece, at), at + piece.length), 0);
  return whole;
}
