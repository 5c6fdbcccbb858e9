import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { encode, tensor, toArray } from "tensorproto";
import { decodeOnnxTensor, encodeOnnxTensor } from "tensorproto/onnx";
import { concat, field, packed, utf8, varintField } from "../support/bytes.js";
import { fixture } from "../support/corpus.js";
import { failsWith } from "../support/errors.js";
import { NUMERIC_DTYPES, Random } from "../support/random.js";

const LACKED = /^q|b11/;
const head = (type, ...dims) => concat(packed(1, dims), varintField(2, type));

test("a tensor that ONNX wrote is written again byte for byte", () => {
  const bytes = new Uint8Array(readFileSync(fixture("models/tensor.pb")));
  const decoded = decodeOnnxTensor(bytes);
  assert.deepEqual([decoded.name, decoded.dtype, decoded.shape], ["raw/bool", "bool", [3, 5]]);
  assert.deepEqual(encodeOnnxTensor(decoded), bytes);
});

test("every dtype that ONNX has round-trips, and the others are refused by name", () => {
  const random = new Random(1);
  for (const dtype of [...NUMERIC_DTYPES, "string"]) {
    for (const shape of [[], [0, 3], [3, 7001]]) {
      const source = random.tensor(dtype, shape);
      const write = () => encodeOnnxTensor(source, { name: "é" });
      if (LACKED.test(dtype)) assert.throws(write, failsWith("UNSUPPORTED", new RegExp(dtype)));
      else assert.deepEqual(decodeOnnxTensor(write()), { ...source, name: "é" });
    }
  }
});

for (const [dtype, type, values, bytes] of [
  ["int2", 26, [0, 1, -2, -1, 1], [0xe4, 0x01]],
  ["uint2", 25, [0, 1, 2, 3, 3], [0xe4, 0x03]],
  ["float4_e2m1fn", 23, [6, 0.5, -1], [0x17, 0x0a]],
]) {
  test(`${dtype} is packed low bits first, in raw_data and in int32_data`, () => {
    for (const stored of [field(9, Uint8Array.from(bytes)), packed(5, bytes)]) {
      const found = decodeOnnxTensor(concat(head(type, values.length), stored));
      assert.deepEqual([found.dtype, toArray(found)], [dtype, values]);
    }
    assert.deepEqual([...encodeOnnxTensor(tensor(values, { dtype })).subarray(-2)], bytes);
  });
}

test("a typed field may be packed, or not, or both", () => {
  const bytes = concat(head(7, 3), varintField(7, 300), packed(7, [1, 2]));
  assert.deepEqual(decodeOnnxTensor(bytes), { ...tensor([300n, 1n, 2n]), name: "" });
});

test("copy: false gives a view, and strict refuses a value out of range", () => {
  const bytes = encodeOnnxTensor(tensor(new Uint8Array(9)));
  assert.equal(decodeOnnxTensor(bytes, { copy: false }).data.buffer, bytes.buffer);
  const wrapped = concat(head(2, 1), packed(5, [256]));
  assert.equal(decodeOnnxTensor(wrapped).warnings[0].code, "OUT_OF_RANGE");
  assert.throws(() => decodeOnnxTensor(wrapped, { strict: true }), failsWith("DATA_LOSS"));
});

const external = concat(
  head(1, 1),
  field(13, field(1, utf8("location")), field(2, utf8("w.bin"))),
  varintField(14, 1),
);

for (const [what, bytes, code, pattern, options] of [
  ["too few values", concat(head(6, 3), packed(5, [1])), "SIZE_MISMATCH", /expected 3 .* found 1/],
  ["too many values", concat(head(6, 1), packed(5, [1, 2])), "SIZE_MISMATCH", /found 2/],
  ["no values", head(1, 1000), "SIZE_MISMATCH", /found 0/],
  ["too few bytes", concat(head(1, 2), field(9, new Uint8Array(7))), "SIZE_MISMATCH", /8 bytes/],
  ["a negative size", head(1, -1), "INVALID_SHAPE", /-1/],
  ["a dtype that we lack", head(24, 0), "UNSUPPORTED", /FLOAT8E8M0/],
  ["external data", external, "UNSUPPORTED", /"w.bin"/],
  ["TensorFlow's message", encode(tensor([1])), "WRONG_FORMAT", /TensorFlow/],
  ["another dtype", head(1, 0), "DTYPE_MISMATCH", /int8/, { dtype: "int8" }],
  ["more than maxBytes", encodeOnnxTensor(tensor([1])), "LIMIT_EXCEEDED", /3/, { maxBytes: 3 }],
]) {
  test(`refuses ${what}`, () =>
    assert.throws(() => decodeOnnxTensor(bytes, options), failsWith(code, pattern)));
}
