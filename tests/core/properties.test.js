import assert from "node:assert/strict";
import { test } from "node:test";
import { fromBinary } from "@bufbuild/protobuf";
import { decode, encode, encodedLength, inspect, TensorProtoError } from "tensorproto";
import { TensorProtoSchema } from "tensorproto/messages";
import {
  bytesOf,
  concat,
  field,
  fromBase64,
  tag,
  tensorProto,
  varint,
  varintField,
} from "../support/bytes.js";
import { readCorpus } from "../support/corpus.js";
import { failsWith } from "../support/errors.js";
import { NUMERIC_DTYPES, Random } from "../support/random.js";

const bits = ({ dtype, shape, data }) => ({
  dtype,
  shape,
  data: dtype === "string" ? data : bytesOf(data),
});

test("every dtype round-trips bit for bit in every storage", () => {
  const random = new Random(1);
  for (const dtype of [...NUMERIC_DTYPES, "string"]) {
    const sizes = [511, 2048, 8193, 32768, 40_001].map((size) => [size]);
    for (const shape of [...sizes, ...Array.from({ length: 20 }, () => random.shape())]) {
      const tensor = random.tensor(dtype, shape);
      for (const storage of ["auto", "content", "fields", "compact"]) {
        const bytes = encode(tensor, { storage });
        assert.equal(encodedLength(tensor, { storage }), bytes.length);
        assert.deepEqual(bits(decode(bytes, { strict: true })), bits(tensor));
      }
    }
  }
});

function errorOf(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
}

/** What can be wrong with a tensor that has its dtype and whole fields, but lacks the later ones. */
const INCOMPLETE = ["SIZE_MISMATCH", "LIMIT_EXCEEDED"];

test("a cut message fails cleanly, unless it was cut between fields", () => {
  let accepted = 0;
  for (const { name, proto } of readCorpus("tensors").filter(({ expect }) => expect)) {
    const bytes = fromBase64(proto);
    for (let length = 0; length < bytes.length; length++) {
      const cut = bytes.subarray(0, length);
      const error = errorOf(() => decode(cut, { maxBytes: 1 << 20 }));
      const parses = !errorOf(() => fromBinary(TensorProtoSchema, cut));
      assert.ok(error ? error instanceof TensorProtoError : parses, `${name} cut at ${length}`);
      if (error?.code === "TRUNCATED") assert.ok(error.offset <= length);
      const isRefusedTensor = error && parses && fromBinary(TensorProtoSchema, cut).dtype !== 0;
      if (isRefusedTensor)
        assert.ok(INCOMPLETE.includes(error.code), `${name} cut at ${length}: ${error.message}`);
      if (!error) accepted++;
    }
  }
  assert.ok(accepted > 500, `${accepted} accepted`);
});

// DataType number, field number and name, the array, and the range that raises no warning.
const VARINT_DTYPES = [
  [3, 7, "intVal", Int32Array, -(2 ** 31), 2 ** 32 - 1],
  [4, 7, "intVal", Uint8Array, 0, 255],
  [5, 7, "intVal", Int16Array, -32768, 32767],
  [6, 7, "intVal", Int8Array, -128, 127],
  [19, 13, "halfVal", Uint16Array, 0, 65535],
  [22, 16, "uint32Val", Uint32Array, 0, 2 ** 32 - 1],
  [9, 10, "int64Val", BigInt64Array, -Infinity, Infinity],
  [23, 17, "uint64Val", BigUint64Array, -Infinity, Infinity],
  [10, 11, "boolVal", Uint8Array, 0, 1],
];

/** Stretches of like values, so that each kernel runs and hands over to the others. */
function mixedValues(random, count, maxBits, signed) {
  const values = [];
  while (values.length < count) {
    const width = 1 + random.below(maxBits);
    const negatives = signed ? random.pick([0, 0, 0.01, 1]) : 0;
    for (let left = random.pick([1, 5, 40, 1500]); left > 0; left--) {
      const value = random.bits(random.pick([width, width, 1 + random.below(width)]));
      values.push(random.float() < negatives ? ~value : value);
    }
  }
  return values.slice(0, count);
}

test("the varint kernels agree with a generated parser, wherever pieces and windows end", () => {
  const random = new Random(2);
  for (const [dtype, number, name, Type, min, max] of VARINT_DTYPES) {
    for (let round = 0; round < 8; round++) {
      const inRange = round % 2 === 0;
      const maxBits = inRange ? Math.min(Math.log2(max + 1), 64) - (min < 0 ? 1 : 0) : 64;
      const values = mixedValues(
        random,
        1 + random.below(random.pick([40, 50_000])),
        maxBits,
        !inRange || min < 0,
      );
      const encoded = values.map((value) =>
        varint(value, random.below(200) === 0 ? 1 + random.below(10) : 1),
      );
      const pieces = [];
      for (let at = 0, length; at < values.length; at += length) {
        length = round < 4 ? values.length : random.pick([1, 1, 3, 5000]);
        pieces.push(
          length === 1
            ? concat(tag(number, 0), encoded[at])
            : field(number, encoded.slice(at, at + length)),
        );
      }
      const bytes = tensorProto(dtype, [values.length], pieces);
      const tensor = decode(bytes);
      const parsed = fromBinary(TensorProtoSchema, bytes)[name];
      assert.deepEqual(tensor.data, Type.from(parsed));
      assert.equal(inspect(bytes).storedValues, values.length);
      if (inRange) assert.equal(tensor.warnings, undefined);
      const written = fromBinary(TensorProtoSchema, encode(tensor, { storage: "fields" }))[name];
      assert.deepEqual(Type.from(written), tensor.data);
    }
  }
});

test("a 10-byte negative, a value out of range or an 11-byte varint counts at every edge", () => {
  for (const edge of [16, 2048, 65536]) {
    for (let before = edge - 12; before <= edge + 1; before++) {
      const around = (dtype, bytes) =>
        tensorProto(
          dtype,
          [2 * before + 1],
          field(7, new Uint8Array(before).fill(1), bytes, new Uint8Array(before).fill(2)),
        );
      const expected = new Int8Array(2 * before + 1)
        .fill(1)
        .fill(2, before)
        .fill(-5, before, before + 1);
      assert.deepEqual(decode(around(6, varint(-5)), { strict: true }).data, expected);
      assert.throws(
        () => decode(around(6, varint(-129)), { strict: true }),
        failsWith("DATA_LOSS"),
      );
      assert.throws(
        () => decode(around(3, varint(2 ** 32)), { strict: true }),
        failsWith("DATA_LOSS"),
      );
      assert.throws(() => decode(around(3, varint(1, 11))), failsWith("MALFORMED"));
    }
  }
});

test("runs of short strings are read whole, whatever interrupts them", () => {
  const random = new Random(3);
  const others = [field(100, field(8)), varintField(8, 0x42), varintField(3, 0)];
  for (let round = 0; round < 12; round++) {
    const longest = random.pick([0, 3, 40, 130]);
    const strings = Array.from({ length: 3000 }, () => random.bytes(random.below(longest + 1)));
    const pieces = strings.map((string) =>
      random.below(100) === 0
        ? concat(random.pick(others), tag(8, 2), varint(string.length, 2), string)
        : field(8, string),
    );
    const bytes = tensorProto(7, [strings.length], pieces);
    for (const copy of [true, false]) assert.deepEqual(decode(bytes, { copy }).data, strings);
    assert.equal(inspect(bytes).storedValues, strings.length);
    assert.throws(() => decode(bytes.subarray(0, -1)), failsWith("TRUNCATED"));
  }
});

test("strings of every size are written whole, across batches", () => {
  const random = new Random(4);
  for (const longest of [3, 20, 130, 2100]) {
    const pool = random.bytes(longest + 100);
    const data = Array.from({ length: 2500 }, () => {
      const start = random.below(100);
      return pool.subarray(start, start + random.below(longest + 1));
    });
    const source = { dtype: "string", shape: [data.length], data };
    const stored = {
      fields: data.map((string) => field(8, string)),
      content: field(
        4,
        data.map(({ length }) => varint(length)),
        data,
      ),
    };
    for (const [storage, values] of Object.entries(stored))
      assert.deepEqual(encode(source, { storage }), tensorProto(7, source.shape, values));
  }
});

test("a fill repeats the last value to the end, at any size", () => {
  for (const count of [3, 4095, 4098, 8192, 8195, 100_000]) {
    for (const last of [0, 7]) {
      const bytes = tensorProto(2, [count], field(6, bytesOf(Float64Array.of(1, last))));
      assert.deepEqual(decode(bytes).data, new Float64Array(count).fill(last).fill(1, 0, 1));
    }
  }
});
