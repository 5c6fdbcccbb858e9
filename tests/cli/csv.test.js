import assert from "node:assert/strict";
import { test } from "node:test";
import { cast, tensor, toArray } from "tensorproto";
import { toCsv } from "tensorproto/files";
import { failsWith } from "../support/errors.js";
import { Random } from "../support/random.js";

test("the last axis gives the columns", () => {
  const counting = (shape, length) =>
    tensor(
      Int8Array.from({ length }, (_, i) => i - 1),
      { shape },
    );
  assert.equal(toCsv(counting([], 1)), "-1\n");
  assert.equal(toCsv(counting([2], 2)), "-1\n0\n");
  assert.equal(toCsv(counting([2, 1, 3], 6)), "-1,0,1\n2,3,4\n");
  assert.equal(toCsv(counting([2 ** 40, 0], 0)), "");
  assert.equal(
    toCsv({ dtype: "complex64", shape: [2], data: Float32Array.of(-1, 2, 3, -4) }),
    "-1,2\n3,-4\n",
  );
});

test("numbers read back exactly", () => {
  const random = new Random(9);
  for (const dtype of ["float64", "float32", "float16", "bfloat16", "int64", "uint64"]) {
    const original = random.tensor(dtype, dtype === "float32" ? [10_001, 7] : [50, 7]);
    const rows = toCsv(original)
      .trimEnd()
      .split("\n")
      .map((line) => line.split(","));
    const parse = dtype.includes("int") ? BigInt : Number;
    const wide = tensor(
      rows.map((row) => row.map(parse)),
      { dtype: parse === Number ? "float64" : dtype },
    );
    assert.deepEqual(toArray(cast(wide, dtype)), toArray(original));
  }
  assert.equal(toCsv(tensor([[NaN, -Infinity, -0]])), "NaN,-Infinity,-0\n");
});

test("text stays text", () => {
  for (const formula of ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\rx", "  =1", "＝1"]) {
    assert.equal(toCsv(tensor(formula)), `"'${formula}"\n`);
  }
  assert.equal(toCsv(tensor([["", 'a,"b"\n=c', "é"]])), '"","a,""b""\n=c","é"\n');
  assert.equal(
    toCsv(tensor([Uint8Array.of(61, 92, 255)], { dtype: "string" })),
    `"'=\\x5c\\xff"\n`,
  );
});

test("what a CSV cannot hold is refused", () => {
  assert.throws(
    () => toCsv({ dtype: "resource", shape: [], data: [{}] }),
    failsWith("UNSUPPORTED"),
  );
  assert.throws(() => toCsv({ ...tensor([1, 2]), shape: [3] }), failsWith("SIZE_MISMATCH"));
  assert.throws(() => toCsv(tensor(new Uint8Array(2 ** 25 + 1))), failsWith("LIMIT_EXCEEDED"));
});
