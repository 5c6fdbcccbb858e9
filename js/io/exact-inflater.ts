// gzip and zlib through pako, which reads any number of members and gives every byte before a fault.
import {
  Z_BLOCK,
  Z_BUF_ERROR,
  Z_OK,
  Z_STREAM_END,
  zlibInflate,
  zlibInflateInit2,
  zlibInflateReset,
  ZStream,
} from "pako";
import { TensorProtoError } from "../base/errors.js";
import { allocate } from "./data.js";
import type { Stream } from "./stream.js";

const INPUT_BYTES = 1 << 18;
/** The largest window, and either kind of header. */
const WINDOW_BITS = 15 + 32;
/** zlib says where it has stopped with these bits of `data_type`. */
const LAST_BLOCK = 64;
const BETWEEN_BLOCKS = 128;

export class ExactInflater implements Stream {
  fault: TensorProtoError | undefined;
  readonly #stored: Stream;
  readonly #input = allocate(INPUT_BYTES);
  readonly #zlib = new ZStream();
  #fetched = 0;
  #isInMember = true;
  #isAtTrailer = false;

  constructor(stored: Stream) {
    this.#stored = stored;
    zlibInflateInit2(this.#zlib, WINDOW_BITS);
  }

  get position(): number {
    return this.#fetched - this.#zlib.avail_in;
  }

  async fill(target: Uint8Array): Promise<number> {
    const zlib = this.#zlib;
    zlib.output = target as Uint8Array<ArrayBuffer>;
    zlib.next_out = 0;
    zlib.avail_out = target.length;
    while (zlib.avail_out > 0 && !this.fault) {
      if (zlib.avail_in === 0) await this.#fetch();
      if (this.#isInMember) this.#inflate();
      else if (zlib.avail_in === 0) break;
      else this.#startMember();
    }
    return zlib.next_out;
  }

  close(): Promise<void> {
    return this.#stored.close();
  }

  async #fetch(): Promise<void> {
    const size = await this.#stored.fill(this.#input);
    this.#zlib.input = this.#input;
    this.#zlib.next_in = 0;
    this.#zlib.avail_in = size;
    this.#fetched += size;
  }

  /** As gzip does, this passes over the zeros that pad a file to a block size. */
  #startMember(): void {
    const zlib = this.#zlib;
    for (; zlib.avail_in > 0 && zlib.input[zlib.next_in] === 0; zlib.avail_in--) zlib.next_in++;
    this.#isInMember = zlib.avail_in > 0;
    if (this.#isInMember) zlibInflateReset(zlib);
  }

  #inflate(): void {
    // Stopping after each block shows when only the checksum and the length are still to come.
    const status = zlibInflate(this.#zlib, Z_BLOCK);
    const { data_type: flags, msg } = this.#zlib;
    const isBetweenBlocks = (flags & BETWEEN_BLOCKS) !== 0;
    if (isBetweenBlocks) this.#isAtTrailer = (flags & LAST_BLOCK) !== 0;
    if (status === Z_STREAM_END) this.#isInMember = this.#isAtTrailer = false;
    if (status === Z_STREAM_END || status === Z_OK || isBetweenBlocks) return;
    const [code, problem] =
      status === Z_BUF_ERROR
        ? (["TRUNCATED", "is cut short"] as const)
        : this.#isAtTrailer
          ? (["CHECKSUM_MISMATCH", "fails its checksum"] as const)
          : (["MALFORMED", `is damaged (${msg || "it needs a dictionary"})`] as const);
    this.fault = new TensorProtoError(code, `the compressed data ${problem}: copy the file again`, {
      offset: this.position,
    });
  }
}
