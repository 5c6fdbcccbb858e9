// Where a weight's bytes lie, so that js/models/patch can replace them and keep all the rest.
import { packedBytes } from "./packed.js";
import { TensorProtoError } from "../../base/errors.js";
import type { Tensor } from "../../base/types.js";
import type { Data, Range } from "../../io/data.js";
import type { Splice } from "../../io/spliced.js";
import type { Entry } from "./types.js";

/** New bytes for a range. Their number may differ from its size only where `cover` sees to that. */
export interface Edit extends Range {
  /** A file as its tree opened it, or a member as its ZipMember gave it. It is no `part` of one. */
  data: Data;
  bytes: Uint8Array;
  cover?: Cover;
}

/**
 * Gives the edits that must go with others, such as of a checksum or a length around them. It is
 * called once, with all the edits that name it, in the order of their offsets. An archive's own
 * checksums need none.
 */
export type Cover = (splices: Splice[]) => Promise<Edit[]>;

export interface Storage {
  /** It is the same for all the entries of a file whose values lie in the same bytes. */
  place?: string;
  /** `tensor` has the entry's dtype and shape. This throws `unpatchable` if it cannot be stored. */
  editsFor(tensor: Tensor): Edit[] | Promise<Edit[]>;
}

/** An entry whose values can be replaced. */
export interface StoredEntry extends Entry {
  readonly storage?: Storage;
  /** Checks the checksum that covers its bytes, which reading only a slice does not. */
  readonly verify?: () => Promise<void>;
}

/** Like `read`, the storage belongs to the open file, so printing or cloning an entry leaves it out. */
export const withStorage = (entry: Entry, storage: Storage): StoredEntry =>
  Object.defineProperty(entry, "storage", { value: storage });

export const withChecksum = (entry: Entry, verify: StoredEntry["verify"]): StoredEntry =>
  Object.defineProperty(entry, "verify", { value: verify });

/** `reason` says how the values are stored, as in "its values are compressed". */
export function unpatchable(reason: string): TensorProtoError {
  return new TensorProtoError("UNSUPPORTED", reason);
}

/** For values that cannot be replaced where they lie. */
export function fixedStorage(reason: string): Storage {
  return { editsFor: () => Promise.reject(unpatchable(reason)) };
}

/** For little-endian numbers in row-major order, from `offset` on. */
export function plainStorage(data: Data, offset: number, cover?: Cover): Storage {
  return {
    place: `${data.name}@${offset}`,
    editsFor(tensor) {
      const bytes = packedBytes(tensor);
      return [{ data, offset, size: bytes.length, bytes, cover }];
    },
  };
}
