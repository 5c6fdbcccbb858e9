import assert from "node:assert/strict";
import { test } from "node:test";
import { cast, slice, tensor } from "tensorproto";
import { open, toNpy } from "tensorproto/files";
import { fromHex, utf8 } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { NUMERIC_DTYPES, Random } from "../support/random.js";
import { npy } from "./formats.js";
import { list, readAll, readSample, watched } from "./support.js";

const header = (descr, shape) => `{'descr': ${descr}, 'fortran_order': False, 'shape': ${shape}}`;

test("toNpy writes the bytes that NumPy wrote", async () => {
  for (const name of [
    "float32",
    "float16",
    "bool",
    "uint8_image",
    "int64_scalar",
    "float32_empty",
  ]) {
    const bytes = readSample(`npy/${name}.npy`);
    assert.deepEqual(toNpy((await readAll(bytes))[0]), bytes);
  }
});

test("toNpy keeps every value, or refuses", async () => {
  const random = new Random(7);
  for (const dtype of NUMERIC_DTYPES) {
    const one = random.tensor(dtype, [3, 2]);
    if (/^(bfloat|float[48])/.test(dtype)) {
      assert.throws(() => toNpy(one), failsWith("UNSUPPORTED", /cast it to float32/));
    } else {
      const plain = dtype.replace(/^q/, "").replace(/t[24]$/, "t8");
      assert.deepEqual(await readAll(toNpy(one)), [plain === dtype ? one : cast(one, plain)]);
    }
  }
  const strings = tensor([
    ["", "a\0b"],
    ["é", "x".repeat(9000)],
  ]);
  assert.deepEqual(await readAll(toNpy(strings)), [strings]);
  assert.throws(() => toNpy(tensor(["a", "b\0"])), failsWith("DATA_LOSS", /string 1/));
  assert.throws(() => toNpy({ ...tensor([1]), shape: [2] }), failsWith("SIZE_MISMATCH"));
});

test("a slice is read from its own range", async () => {
  const big = new Random(8).tensor("float64", [500, 100]);
  const source = watched("a.npy", toNpy(big));
  const [entry] = await list(source);
  source.reads.length = 0;
  assert.deepEqual(await entry.read({ slice: "400,2:-" }), slice(big, "400,2:-"));
  assert.deepEqual(source.reads, [[128 + 400 * 800, 1600]]);
});

test("headers of other writers, and big-endian text in Fortran order", async () => {
  const old = npy(`{"shape":(2L,),u'fortran_order':False,"descr":"=u1"}`, fromHex("0102"));
  assert.deepEqual(await readAll(old), [tensor(Uint8Array.of(1, 2))]);
  const text = npy(
    header("'>U1'", "(2, 2)").replace("False", "True"),
    fromHex("00000061 000020ac 0001f600 00000000"),
  );
  assert.deepEqual(await readAll(text), [
    tensor([
      ["a", "😀"],
      ["€", ""],
    ]),
  ]);
});

test("what is no tensor is refused, with the cause", async () => {
  const cases = [
    [header("'|O'", "(1,)"), "UNSUPPORTED", /pickle.*allow_pickle=False/],
    [header("'<M8[s]'", "(1,)"), "UNSUPPORTED", /"<M8\[s\]"/],
    [header("'<f16'", "(1,)"), "UNSUPPORTED", /astype/],
    [header("'<f4'", "(-1,)"), "MALFORMED", /header/],
    ["{'descr': '<f4', 'shape': ()}", "MALFORMED", /fortran_order/],
    [header("'<f4'", "(3,)"), "TRUNCATED", /cut short/],
    [header("'<c16'", "(4000000000, 2000000000)"), "TRUNCATED", /cut short/],
    [header("'<f4'", `(${"9".repeat(30)},)`), "LIMIT_EXCEEDED", /2\^53/],
  ];
  for (const [text, code, message] of cases) {
    await assert.rejects(open(npy(text, utf8("12345678"))), failsWith(code, message));
  }
  await assert.rejects(readAll(npy(header("'S0'", "(9000000000,)"))), failsWith("LIMIT_EXCEEDED"));
  const surrogate = npy(header("'<U1'", "()"), fromHex("00d80000"));
  await assert.rejects(readAll(surrogate), failsWith("INVALID_VALUE", /Unicode/));
});
