// Lays records out as a TFRecord file.
import { UINT32 } from "../base/arrays.js";
import { TensorProtoError } from "../base/errors.js";
import { allocate } from "../io/data.js";
import { records } from "./module.js";

export const HEADER_BYTES = 12;
export const FRAMING_BYTES = 16;
const MAX_RECORD_BYTES = 2 ** 31 - 1;

export function checkRecordSize({ length }: Uint8Array): void {
  if (length <= MAX_RECORD_BYTES) return;
  throw new TensorProtoError(
    "LIMIT_EXCEEDED",
    `expected a record below the limit of 2 GiB, found one of ${length} bytes`,
  );
}

/** A buffer that takes a copy of each payload, at the place that it has in the file. */
export class Framer {
  readonly #bytes: Uint8Array;
  readonly #sizes: number[] = [];
  #used = 0;

  constructor(capacity: number) {
    this.#bytes = allocate(capacity);
  }

  /** Gives false, and adds nothing, if there is no room. */
  add(payload: Uint8Array): boolean {
    const end = this.#used + FRAMING_BYTES + payload.length;
    if (end > this.#bytes.length) return false;
    this.#bytes.set(payload, this.#used + HEADER_BYTES);
    this.#sizes.push(payload.length);
    this.#used = end;
    return true;
  }

  /** Writes the lengths and checksums, and gives the records. */
  seal(): Uint8Array<ArrayBuffer> {
    const file = this.#bytes.subarray(0, this.#used) as Uint8Array<ArrayBuffer>;
    const sizes = new Uint32Array(this.#sizes);
    records.call((wasm, host) => {
      wasm.sealRecords(host.hold(file), host.hold(sizes, UINT32), sizes.length);
    });
    return file;
  }
}

/** The bytes of a TFRecord file with these records. */
export function frameRecords(payloads: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  payloads.forEach(checkRecordSize);
  const framer = new Framer(payloads.reduce((sum, { length }) => sum + FRAMING_BYTES + length, 0));
  for (const payload of payloads) framer.add(payload);
  return framer.seal();
}
