// Notices that a file has changed since it was opened. One that has only grown, as a log does,
// still holds the bytes that were listed.
import { quote, TensorProtoError } from "../base/errors.js";
import { naming } from "./faults.js";

const SAMPLE_BYTES = 4096;

/** What a file system or a server says of a file. */
export interface Stamp {
  size: number;
  /** Differs after any write: a time, or a server's tag. */
  mark: string;
}

/** Reads bytes as they are now, unchecked. */
export type ReadNow = (offset: number, size: number) => Promise<Uint8Array>;

async function readEnds(size: number, read: ReadNow): Promise<Uint8Array[]> {
  if (size <= SAMPLE_BYTES) return size === 0 ? [] : [await read(0, size)];
  return [await read(0, SAMPLE_BYTES), await read(size - SAMPLE_BYTES, SAMPLE_BYTES)];
}

export const areSame = (a: Uint8Array, b: Uint8Array | undefined): boolean =>
  a.length === b?.length && a.every((byte, at) => byte === b[at]);

export class Version {
  #latest: Stamp;

  private constructor(
    readonly name: string,
    readonly opened: Stamp,
    readonly ends: Uint8Array[],
  ) {
    this.#latest = opened;
  }

  static async of(name: string, stamp: Stamp, read: ReadNow): Promise<Version> {
    return new Version(name, stamp, await readEnds(stamp.size, read));
  }

  /** Throws unless the file is as it was, or is longer and has the old ends in their places. */
  async check(now: Stamp, read: ReadNow): Promise<void> {
    if (now.size === this.#latest.size && now.mark === this.#latest.mark) return;
    if (now.size > this.opened.size) {
      const ends = await readEnds(this.opened.size, read);
      if (this.ends.every((end, i) => areSame(end, ends[i]))) {
        this.#latest = now;
        return;
      }
    }
    const message = `${quote(this.name)} has changed since it was opened, or has been replaced: open it again`;
    throw naming(this.name, new TensorProtoError("IO_ERROR", message));
  }
}
