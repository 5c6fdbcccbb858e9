// The little of a file that it is recognised by.
import { TensorProtoError } from "../../base/errors.js";
import type { Data } from "../../io/data.js";
import { hasMagic } from "../../io/magic.js";
import { LFS_POINTER, type Sample } from "../../io/other-kinds.js";

export const HEAD_BYTES = 1 << 16;
/** This holds a table's footer. */
const TAIL_BYTES = 48;
const TEXT_SAMPLE = 128;
const MAX_POINTER_BYTES = 1024;

export type Probe = Sample;

export const readHead = (data: Data): Promise<Uint8Array> =>
  data.read(0, Math.min(data.size, HEAD_BYTES));

export const readTail = (data: Data): Promise<Uint8Array> =>
  data.read(Math.max(0, data.size - TAIL_BYTES), Math.min(data.size, TAIL_BYTES));

export async function probeOf(data: Data, path: string): Promise<Probe> {
  const head = await readHead(data);
  const tail = head.length < data.size ? await readTail(data) : head.subarray(-TAIL_BYTES);
  return { head, tail, size: data.size, path: path.replace(/\.(gz|gzip|zlib|zz?)$/i, "") };
}

/** UTF-16 counts too, so that it is refused as that. */
export function looksLikeText(head: Uint8Array): boolean {
  const start = String.fromCharCode(...head.subarray(0, TEXT_SAMPLE));
  return /^(?:\xff\xfe|\xfe\xff|(?:\xef\xbb\xbf)?[ \t\r\n]*[!-~][ -\xff\t\r\n]*$)/.test(start);
}

/** For a file that is known, and holds nothing that we read. */
export function notOurs(found: string): TensorProtoError {
  return new TensorProtoError("WRONG_FORMAT", `expected a file of tensors, found ${found}`);
}

export function unknownFormat(found = "bytes of no known format"): TensorProtoError {
  return notOurs(
    `${found}. A checkpoint's data shard opens only with its .index file; anything else only if its format is stated`,
  );
}

/** A model's shard can hold any bytes, so only a Git LFS pointer is told from them. */
export async function faultOfPointer(shard: Data): Promise<TensorProtoError | undefined> {
  if (shard.size > MAX_POINTER_BYTES) return undefined;
  return hasMagic(await readHead(shard), LFS_POINTER.magic)
    ? notOurs(LFS_POINTER.found)
    : undefined;
}
