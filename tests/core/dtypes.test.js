import assert from "node:assert/strict";
import { test } from "node:test";
import { cast, decode, dtypeInfo, encode, tensor, toArray } from "tensorproto";
import { field, fromHex, packed, tensorProto } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { NUMERIC_DTYPES } from "../support/random.js";

test("dtypeInfo agrees with the tensors of each dtype", () => {
  for (const dtype of NUMERIC_DTYPES) {
    const { data } = tensor([1], { dtype });
    const { arrayType, bytesPerElement, isNumeric, isQuantized } = dtypeInfo(dtype);
    assert.deepEqual(
      [arrayType, bytesPerElement, isNumeric, isQuantized],
      [data.constructor, data.byteLength, true, dtype.startsWith("q")],
    );
  }
  const traits = (dtype) =>
    ["number", "kind", "bits", "numpy", "isSmallFloat"].map((key) => dtypeInfo(dtype)[key]);
  assert.deepEqual(["bfloat16", "float16", "complex64", "bool", "int4", "string"].map(traits), [
    [14, "float", 16, null, true],
    [19, "float", 16, "<f2", true],
    [8, "complex", 64, "<c8", false],
    [10, "bool", 1, "|b1", false],
    [29, "signed", 4, "|i1", false],
    [7, "string", 0, null, false],
  ]);
  assert.throws(() => dtypeInfo("float"), failsWith("INVALID_DTYPE"));
});

// The values in these two tests are those of ml_dtypes 0.5.4.
test("int2 and uint2 keep the low two bits of a byte or an int_val", () => {
  const content = field(4, fromHex("02030001fe"));
  assert.deepEqual(
    decode(tensorProto(31, [5], content)),
    tensor([-2, -1, 0, 1, -2], { dtype: "int2" }),
  );
  const unsigned = decode(tensorProto(32, [5], content));
  assert.deepEqual(
    [toArray(unsigned), unsigned.warnings[0].code],
    [[2, 3, 0, 1, 2], "OUT_OF_RANGE"],
  );
  assert.deepEqual(toArray(decode(tensorProto(31, [3], packed(7, [1, 2])))), [1, -2, -2]);
  assert.deepEqual(toArray(cast(tensor([-7, 1.9, 7]), "int2")), [-2, 1, 1]);
  assert.throws(() => tensor([4], { dtype: "uint2" }), failsWith("INVALID_VALUE"));
});

test("float4_e2m1fn has eight magnitudes, and a cast saturates", () => {
  const dtype = "float4_e2m1fn";
  const codes = { dtype, shape: [16], data: Uint8Array.from({ length: 16 }, (_, code) => code) };
  const sizes = [0, 0.5, 1, 1.5, 2, 3, 4, 6];
  assert.deepEqual(toArray(codes), [...sizes, ...sizes.map((size) => -size)]);
  const values = tensor([NaN, Infinity, -Infinity, 7, 5, 2.5, 0.25, 0.75, -0]);
  assert.deepEqual([...cast(values, dtype).data], [8, 7, 15, 7, 6, 4, 0, 2, 8]);
  assert.deepEqual(
    toArray(decode(tensorProto(33, [3], field(18, fromHex("07f1"))))),
    [6, 0.5, 0.5],
  );
  assert.throws(
    () => encode({ ...codes, data: codes.data.with(0, 16) }),
    failsWith("INVALID_VALUE"),
  );
  for (const value of [NaN, Infinity, 100])
    assert.throws(() => tensor([value], { dtype }), failsWith("INVALID_VALUE"));
});
