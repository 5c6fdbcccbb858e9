// Files that are compressed as a whole, and the limit on what may be inflated from them.
import { TensorProtoError } from "../base/errors.js";
import { allocate, type Data, joinBytes } from "./data.js";
import { Inflater } from "./inflater.js";
import { DataStream, type Stream } from "./stream.js";

export type Compression = "gzip" | "zlib";

const MIN_INFLATED_LIMIT = 512 << 20;
const MAX_INFLATED_LIMIT = 2 ** 31 - 1;
const TRUSTED_RATIO = 100;
const PIECE_BYTES = 4 << 20;

/**
 * What the first two bytes could be the header of. Other files start like zlib by chance: an int4
 * tensor does, and so can a record's length.
 */
export function compressionOf([first = 0, second = 0]: Uint8Array): Compression | null {
  if (first === 0x1f && second === 0x8b) return "gzip";
  const isDeflate = (first & 0x8f) === 8;
  return isDeflate && (first * 256 + second) % 31 === 0 ? "zlib" : null;
}

/** Refuses a part that is too large to inflate out of this file. `floor` is always allowed. */
export function checkInflatedSize(
  file: { size: number },
  size: number,
  floor = MIN_INFLATED_LIMIT,
): void {
  const limit = Math.min(MAX_INFLATED_LIMIT, Math.max(floor, file.size * TRUSTED_RATIO));
  if (size <= limit) return;
  throw new TensorProtoError(
    "LIMIT_EXCEEDED",
    `${file.size} compressed bytes hold a part that inflates past the limit of ${limit} bytes; if you trust the file, decompress it first`,
  );
}

export function openStream(data: Data, isCompressed: boolean): Promise<Stream> {
  const openStored = (): Promise<Stream> => Promise.resolve(new DataStream(data));
  return isCompressed
    ? Promise.resolve(new Inflater(new DataStream(data), openStored))
    : openStored();
}

export async function inflateWhole(data: Data, floor?: number): Promise<Uint8Array> {
  const stream = await openStream(data, true);
  const pieces: Uint8Array[] = [];
  try {
    let total = 0;
    let isFull = true;
    while (isFull) {
      const piece = allocate(Math.min(PIECE_BYTES, total + 4 * data.size + 1));
      const size = await stream.fill(piece);
      total += size;
      checkInflatedSize(data, total, floor);
      pieces.push(piece.subarray(0, size));
      isFull = size === piece.length;
    }
  } finally {
    await stream.close();
  }
  if (stream.fault) throw stream.fault;
  return joinBytes(pieces);
}
