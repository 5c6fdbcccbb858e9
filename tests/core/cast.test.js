import assert from "node:assert/strict";
import { test } from "node:test";
import { cast, tensor, toArray } from "tensorproto";
import { failsWith } from "../support/errors.js";
import { NUMERIC_DTYPES } from "../support/random.js";

// Exponent bits, mantissa bits, bias, largest value, and what a larger one becomes.
const SMALL_FLOATS = {
  float16: [5, 10, 15, 65504, Infinity],
  bfloat16: [8, 7, 127, 255 * 2 ** 120, Infinity],
  float8_e5m2: [5, 2, 15, 57344, Infinity],
  float8_e4m3fn: [4, 3, 7, 448, NaN],
  float8_e4m3fnuz: [4, 3, 8, 240, NaN],
  float8_e4m3b11fnuz: [4, 3, 11, 30, NaN],
  float8_e5m2fnuz: [5, 2, 16, 57344, NaN],
};

const convert = (values, dtype) => cast(tensor(Float64Array.from(values)), dtype);
const through = (values, dtype) => [...cast(convert(values, dtype), "float64").data];

for (const [dtype, [exponentBits, mantissaBits, bias, largest, overflow]] of Object.entries(
  SMALL_FLOATS,
)) {
  test(`${dtype}: every value is exact and every tie goes to even`, () => {
    const valueOf = (bits) => {
      const [exponent, mantissa] = [bits >> mantissaBits, bits % 2 ** mantissaBits];
      return (
        (mantissa / 2 ** mantissaBits + Math.sign(exponent)) * 2 ** (Math.max(exponent, 1) - bias)
      );
    };
    const all = Array.from({ length: 2 ** (exponentBits + mantissaBits) }, (_, bits) =>
      valueOf(bits),
    );
    const values = all.filter((value) => value <= largest);
    assert.equal(values.at(-1), largest);
    assert.deepEqual([...convert(values, dtype).data], [...values.keys()]);
    const negatives = values.slice(1).map((value) => -value);
    assert.deepEqual(through([...values, ...negatives], dtype), [...values, ...negatives]);

    const ties = values.map((value, bits) => (value + valueOf(bits + 1)) / 2);
    const above = [...values.slice(1), overflow];
    assert.deepEqual(
      through(ties, dtype),
      values.map((value, bits) => (bits % 2 ? above[bits] : value)),
    );
    assert.deepEqual(
      through(
        ties.map((tie) => tie * (1 - 2 ** -50)),
        dtype,
      ),
      values,
    );
    assert.deepEqual(
      through(
        ties.map((tie) => tie * (1 + 2 ** -50)),
        dtype,
      ),
      above,
    );
    const zero = dtype.endsWith("uz") ? 0 : -0;
    assert.deepEqual(through([NaN, Infinity, -1e300, -0, -1e-300], dtype), [
      NaN,
      overflow,
      -overflow,
      zero,
      zero,
    ]);
  });
}

test("every pair of numeric dtypes carries 0 and 1", () => {
  for (const from of NUMERIC_DTYPES) {
    for (const to of NUMERIC_DTYPES) {
      assert.deepEqual(
        cast(tensor([[0], [1]], { dtype: from }), to),
        tensor([[0], [1]], { dtype: to }),
      );
    }
  }
});

test("integers wrap, floats truncate and saturate, and complex numbers keep their real part", () => {
  const run = (values, from, to) => toArray(cast(tensor(values, { dtype: from }), to));
  assert.deepEqual(run([300, -1, 9], "int32", "uint8"), [44, 255, 9]);
  assert.deepEqual(run([9, 256], "int32", "int4"), [-7, 0]);
  assert.deepEqual(run([256, 0], "int32", "bool"), [true, false]);
  assert.deepEqual(run([-1n], "int64", "uint64"), [2n ** 64n - 1n]);
  assert.deepEqual(run([1.9, -1.9, 1e10, -1e10, NaN], "float64", "int32"), [
    1,
    -1,
    2 ** 31 - 1,
    -(2 ** 31),
    0,
  ]);
  assert.deepEqual(run([2 ** 63, 1e30, -5], "float64", "uint64"), [2n ** 63n, 2n ** 64n - 1n, 0n]);
  assert.deepEqual(run([{ re: 2, im: 3 }], "complex64", "int8"), [2]);
  assert.deepEqual(run([{ re: 0, im: 3 }], "complex64", "bool"), [true]);
  assert.throws(() => cast(tensor("1"), "int32"), failsWith("UNSUPPORTED"));
  assert.throws(() => cast(tensor(1), "string"), failsWith("UNSUPPORTED"));
});

test("a 64-bit integer is rounded once", () => {
  // Just above a tie, by less than a double can tell.
  assert.equal(toArray(cast(tensor(2n ** 60n + 2n ** 36n + 1n), "float32")), 2 ** 60 + 2 ** 37);
  assert.equal(
    toArray(cast(tensor(-(2n ** 60n + 2n ** 52n + 1n)), "bfloat16")),
    -(2 ** 60 + 2 ** 53),
  );
  assert.equal(toArray(cast(tensor(2n ** 60n + 1n), "float64")), 2 ** 60);
});
