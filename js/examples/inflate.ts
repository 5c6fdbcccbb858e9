// Decodes a column of deflated strings, as TensorFlow Datasets stores a tensor with "zlib".
import {
  Z_NO_FLUSH,
  Z_OK,
  Z_STREAM_END,
  zlibInflate,
  zlibInflateInit2,
  zlibInflateReset,
  ZStream,
} from "pako";
import { allocate } from "../io/data.js";
import { ARRAY_TYPES, type ArrayType, countOf } from "../base/arrays.js";
import { TensorProtoError } from "../base/errors.js";
import type { Tensor } from "../base/types.js";
import { type Spec, typeText, withMissing } from "./features.js";
import type { Ragged } from "./types.js";
import { checkColumnSize } from "./values.js";

const WINDOW_BITS = 15;
const FIRST_ROOM = 1 << 16;

/** Inflates strings one after another into a buffer that grows. */
class Inflated {
  readonly #zlib = new ZStream();

  constructor() {
    zlibInflateInit2(this.#zlib, WINDOW_BITS);
    this.#zlib.output = allocate(FIRST_ROOM) as Uint8Array<ArrayBuffer>;
  }

  get bytes(): Uint8Array {
    return this.#zlib.output.subarray(0, this.#zlib.next_out);
  }

  /** It stops early once there are more than `limit` bytes in all. */
  add(deflated: Uint8Array, limit: number): void {
    const zlib = this.#zlib;
    zlibInflateReset(zlib);
    zlib.input = deflated;
    zlib.next_in = 0;
    zlib.avail_in = deflated.length;
    let status: number = Z_OK;
    while (status === Z_OK && zlib.next_out <= limit) {
      if (zlib.next_out === zlib.output.length) {
        const larger = allocate(checkColumnSize(Math.floor(1.5 * zlib.next_out)));
        larger.set(zlib.output);
        zlib.output = larger as Uint8Array<ArrayBuffer>;
      }
      zlib.avail_out = zlib.output.length - zlib.next_out;
      status = zlibInflate(zlib, Z_NO_FLUSH);
    }
    if (status === Z_OK || (status === Z_STREAM_END && zlib.avail_in === 0)) return;
    throw new TensorProtoError("MALFORMED", "expected one whole zlib stream, found other bytes");
  }
}

export function inflateColumn(
  { values, rowSplits, missing }: Ragged<Tensor<"string">>,
  spec: Spec,
  blame: (row: number, error: unknown) => unknown,
): Tensor | Ragged {
  const Type = ARRAY_TYPES[spec.dtype.type] as ArrayType;
  const parts = spec.dtype.kind === "complex" ? 2 : 1;
  const stepBytes = countOf(spec.shape) * parts * Type.BYTES_PER_ELEMENT;
  const isFixed = spec.form === "fixed";
  const inflated = new Inflated();
  const stepSplits = new Int32Array(rowSplits.length);
  for (let row = 0; row + 1 < rowSplits.length; row++) {
    const start = inflated.bytes.length;
    try {
      for (const string of values.data.slice(rowSplits[row], rowSplits[row + 1])) {
        inflated.add(string, isFixed ? start + stepBytes : Infinity);
      }
      const size = inflated.bytes.length - start;
      if (isFixed ? size !== stepBytes : size > 0 && size % stepBytes !== 0) {
        const expected = `${isFixed ? "" : "a multiple of "}${stepBytes} bytes`;
        const found = isFixed && size > stepBytes ? "more" : size;
        const message = `expected ${expected} for ${typeText(spec)}, found ${found}`;
        throw new TensorProtoError("SIZE_MISMATCH", message);
      }
    } catch (error) {
      throw blame(row, error);
    }
    stepSplits[row + 1] = isFixed ? row + 1 : inflated.bytes.length / Math.max(1, stepBytes);
  }
  const tensor = {
    dtype: spec.dtype.name,
    shape: [stepSplits.at(-1), ...spec.shape],
    data: new Type(inflated.bytes.slice().buffer),
  } as Tensor;
  return isFixed ? tensor : withMissing({ values: tensor, rowSplits: stepSplits }, missing);
}
