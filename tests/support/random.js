import { DTYPES } from "../../dist/generated/tables.js";

export const NUMERIC_DTYPES = Object.keys(DTYPES).filter((name) => DTYPES[name].array);

/** TensorFlow 2.19 predates these. */
export const NEWER_DTYPES = ["int2", "uint2", "float4_e2m1fn"];
export const TENSORFLOW_DTYPES = NUMERIC_DTYPES.filter((dtype) => !NEWER_DTYPES.includes(dtype));

/** A seeded generator (mulberry32), with helpers for tensors. */
export class Random {
  constructor(seed) {
    this.state = seed;
  }

  uint32() {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return (mixed ^ (mixed >>> 14)) >>> 0;
  }

  float = () => this.uint32() / 2 ** 32;
  below = (limit) => Math.floor(this.float() * limit);
  pick = (items) => items[this.below(items.length)];
  bytes = (length) => new Uint8Array(length).map(() => this.uint32());
  bits = (count) => BigInt.asUintN(count, (BigInt(this.uint32()) << 32n) | BigInt(this.uint32()));
  shape = (maxRank = 4, maxSize = 5) =>
    Array.from({ length: this.below(maxRank + 1) }, () => this.below(maxSize + 1));

  /** Every bit pattern is possible, NaN payloads included. */
  tensor(dtype, shape = this.shape()) {
    const count = shape.reduce((product, size) => product * size, 1);
    if (dtype === "string") {
      return {
        dtype,
        shape,
        data: Array.from({ length: count }, () => this.bytes(this.below(20))),
      };
    }
    const Type = globalThis[DTYPES[dtype].array];
    const parts = dtype.startsWith("complex") ? 2 : 1;
    const data = new Type(this.bytes(count * parts * Type.BYTES_PER_ELEMENT).buffer);
    const fit = {
      bool: (x) => x & 1,
      uint4: (x) => x & 15,
      int4: (x) => x >> 4,
      uint2: (x) => x & 3,
      int2: (x) => x >> 6,
      float4_e2m1fn: (x) => x & 15,
    }[dtype];
    return { dtype, shape, data: fit ? data.map(fit) : data };
  }

  slice(shape) {
    return shape.map((size) => {
      if (size === 0 || this.below(3) === 0) return { start: 0, length: null };
      const start = this.below(size);
      return { start, length: 1 + this.below(size - start) };
    });
  }
}
