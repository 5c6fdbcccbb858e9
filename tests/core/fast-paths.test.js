// Each short cut against the general path that it stands in for.
import assert from "node:assert/strict";
import { isUtf8 } from "node:buffer";
import { test } from "node:test";
import {
  cast,
  decode,
  dtypeInfo,
  encode,
  equals,
  formatElements,
  stats,
  tensor,
} from "tensorproto";
import {
  bytesOf,
  concat,
  field,
  packed,
  tensorProto,
  varint,
  varintField,
} from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { Random } from "../support/random.js";

const random = new Random(1);
const everyHalf = (dtype) => ({
  dtype,
  shape: [65536],
  data: new Uint16Array(65536).map((_, i) => i),
});

/** Every exponent, with low bits on, below and above the ties of both 16-bit floats. */
function edgeFloats() {
  const lows = [0, 1, 0xfff, 0x1000, 0x1001, 0x3000, 0x7fff, 0x8000, 0x8001, 0xffff];
  const bits = new Uint32Array(65536 * lows.length).map((_, i) => (i << 16) | lows[i >> 16]);
  return tensor(new Float32Array(bits.buffer).subarray(3));
}

test("the direct casts give the bits that a cast through float64 does", () => {
  const floats = edgeFloats();
  const cases = [
    ...["float16", "bfloat16", "int32"].map((dtype) => [floats, dtype]),
    ...["int32", "uint8"].map((dtype) => [random.tensor(dtype, [10_003]), "float32"]),
    ...["float16", "bfloat16"].map((dtype) => [everyHalf(dtype), "float32"]),
  ];
  for (const [source, dtype] of cases) {
    const [direct, general] = [source, cast(source, "float64")].map((each) =>
      bytesOf(cast(each, dtype).data),
    );
    assert.equal(Buffer.compare(direct, general), 0, `${source.dtype} to ${dtype}`);
  }
});

test("a plain message decodes as one does that must take the general path", () => {
  // A version number changes nothing but the path.
  const version = varintField(3, 0);
  for (const dtype of ["uint8", "float32", "int64", "complex128"]) {
    for (const shape of [[], [1], [2, 127], [128], [1023], [2047, 2], [16_383], [16_384]]) {
      for (const storage of ["content", "fields"]) {
        const plain = encode(random.tensor(dtype, shape), { storage });
        assert.deepEqual(decode(plain), decode(concat([plain, version])), `${dtype} [${shape}]`);
      }
    }
  }
});

test("equals sees one different byte anywhere", () => {
  const first = random.tensor("uint8", [16384 + 130]);
  for (const at of [0, 15, 16, 47, 63, 16383, 16384, 16384 + 127, 16384 + 129]) {
    assert.equal(equals(first, { ...first, data: first.data.with(at, ~first.data[at]) }), false);
  }
});

/** The engine's own digits: for a float32, the fewest that read back as it. */
function shortestOf(value, dtype) {
  if (dtype === "float64") return value;
  for (let digits = 1; ; digits++) {
    const near = Number(value.toPrecision(digits));
    if (Math.fround(near) === value) return near;
  }
}

const countDigits = (number) => number.toExponential().replace(/\D|e.*/g, "").length;

test("floats are printed with the engine's shortest digits, in Python's layout", () => {
  const powers = Array.from({ length: 700 }, (_, i) => [
    10 ** (i - 350),
    2 ** (i - 350),
    -(1 + i / 256),
    i,
  ]).flat();
  const cases = ["float32", "float64"].flatMap((dtype) => [
    random.tensor(dtype, [5000]),
    cast(
      tensor([...powers, -0, 7.038531e-26, 123456789, 1e15 + 0.5, 0.00011], { dtype: "float64" }),
      dtype,
    ),
  ]);
  for (const source of [...cases, cast(random.tensor("bfloat16", [5000]), "float32")]) {
    formatElements(source).forEach((text, i) => {
      const value = source.data[i];
      const size = Math.abs(value);
      if (!Number.isFinite(value)) return assert.match(text, /^(nan|-?inf)$/);
      const isWrittenOut = Number.isInteger(value) && size < 1e8;
      if (isWrittenOut) return assert.equal(text, Object.is(value, -0) ? "-0" : String(value));
      const [printed, shortest] = [Number(text), shortestOf(value, source.dtype)];
      const isPlain = Math.abs(printed) >= 1e-4 && Math.abs(printed) < 1e16;
      assert.equal(text, isPlain ? String(printed) : printed.toExponential());
      assert.equal(source.dtype === "float64" ? printed : Math.fround(printed), value);
      // Beside a power of two, a decimal that is not the nearest can be the shorter.
      // And one decimal of seven digits reads back as another float if it goes through a double.
      if (Math.abs(shortest) === 7.038531e-26) return;
      assert.ok(countDigits(printed) <= countDigits(shortest), `${text} for ${shortest}`);
    });
  }
});

test("unpacked varints read as packed ones do, whatever lies between them", () => {
  for (const [dtype, number, bits] of [
    [3, 7, 6],
    [3, 7, 31],
    [9, 10, 64],
    [10, 11, 1],
  ]) {
    // 56, 80 and 88 are also the tags.
    const values = Array.from({ length: 9000 }, (_, i) =>
      i % 5 || bits === 1 ? random.bits(1 + random.below(bits)) : 8 * number,
    );
    const fields = values.map((value) => {
      const chance = random.below(400);
      if (chance === 0) return packed(number, [value]);
      return concat(chance === 1 ? varintField(3, 0) : [], varintField(number, value));
    });
    const expected = decode(tensorProto(dtype, [9000], packed(number, values)));
    assert.deepEqual(decode(tensorProto(dtype, [9000], fields)), expected);
  }
});

test("a varint of eleven bytes is found wherever it lies among unpacked ones", () => {
  const ones = (count) => Array(count).fill(varintField(7, 1));
  for (let before = 1; before < 70; before++) {
    const withLength = (length) =>
      tensorProto(3, [before + 51], ones(before), varint(56), varint(2, length), ones(50));
    assert.equal(decode(withLength(10)).data[before], 2);
    assert.throws(() => decode(withLength(11)), failsWith("MALFORMED", /int_val/));
  }
});

test("a fault names the field that it is in", () => {
  const bytes = tensorProto(1, [2], field(4, new Uint8Array(8)));
  assert.throws(
    () => decode(bytes.subarray(0, -1)),
    failsWith("TRUNCATED", /^tensor_content is cut short/),
  );
  assert.throws(() => decode(bytes.subarray(0, -9)), failsWith("TRUNCATED", /^tensor_content: /));
  assert.throws(
    () => decode(bytes.subarray(0, 5)),
    failsWith("TRUNCATED", /^tensor_shape is cut short/),
  );
});

test("packed varints are written as one at a time would be, in every way that a block can take", () => {
  const cases = [
    ["uint8", 7],
    ["int8", 7],
    ["uint16", 7],
    ["int16", 7],
    ["int32", 7],
    ["uint32", 16],
    ["int64", 10],
    ["uint64", 17],
  ];
  for (const [dtype, number] of cases) {
    const { bits, kind, number: type } = dtypeInfo(dtype);
    const wrap = kind === "signed" ? BigInt.asIntN : BigInt.asUintN;
    for (const widest of [7, 8, 14, 15, 21, 28, 29, 32, 56, 57, 64].filter(
      (each) => each <= bits,
    )) {
      const edge = () => (1n << BigInt(random.below(widest))) - random.bits(1);
      const values = Array.from({ length: 1101 }, (_, i) =>
        wrap(bits, i % 2 ? edge() : random.bits(1 + random.below(widest))),
      );
      assert.deepEqual(
        encode(tensor(values, { dtype }), { storage: "fields" }),
        tensorProto(type, [1101], packed(number, values)),
        `${dtype}, ${widest} bits`,
      );
    }
  }
});

test("each value is counted between its own edges, however narrow the bins", () => {
  for (const [low, step] of [
    [0, 1],
    [-3, 0.1],
    [1e15, 0.125],
    [0, 5e-324],
    [-1e308, 1e305],
    [1, 2 ** -52],
  ]) {
    const data = new Float64Array(1001).map(() => low + step * random.below(70));
    for (const bins of [1, 7, 23, 69, 1000]) {
      const { edges, counts } = stats(tensor(data), { bins }).histogram;
      const expected = counts.map(() => 0);
      for (const value of data)
        expected[
          Math.min(
            bins - 1,
            edges.findLastIndex((edge) => edge <= value),
          )
        ]++;
      assert.deepEqual(counts, expected, `from ${low} by ${step} in ${bins}`);
    }
  }
});

test("a name is UTF-8 just where a strict decoder says so", () => {
  const bytes = [
    0x41, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xc1, 0xc2, 0xe0, 0xed, 0xef, 0xf0, 0xf4,
    0xf5, 0xff,
  ];
  for (const first of bytes) {
    for (const second of bytes) {
      for (const rest of [[], [0x80], [0xbf, 0xbf], [0x80, 0x41]]) {
        const name = Uint8Array.of(first, second, ...rest);
        const read = () => decode(tensorProto(20, [], field(14, field(3, name))));
        if (isUtf8(name)) read();
        else assert.throws(read, failsWith("MALFORMED", /UTF-8/));
      }
    }
  }
});
