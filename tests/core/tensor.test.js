import assert from "node:assert/strict";
import { test } from "node:test";
import { decode, tensor, toArray, unpackVariant } from "tensorproto";
import { fromBase64, utf8 } from "../support/bytes.js";
import { readCorpus } from "../support/corpus.js";
import { failsWith } from "../support/errors.js";

test("toArray gives each of many strings as text or as bytes, whatever its neighbours are", () => {
  const [half, other] = [Uint8Array.of(0xc3), Uint8Array.of(0xa9)];
  for (const odd of [["é"], [""], ["a\0b"], ["\ufeffx"], ["long ".repeat(9000)], [half, other]]) {
    const words = Array.from({ length: 600 }, (_, i) => `word ${i}`.repeat(i % 4));
    const values = words.toSpliced(300, 0, ...odd);
    assert.deepEqual(toArray(tensor(values)), values);
  }
});

test("tensor infers dtype and shape", () => {
  const cases = [
    [2, "float32", [], Float32Array.of(2)],
    [
      [
        [1, 2],
        [3, 4.5],
      ],
      "float32",
      [2, 2],
      Float32Array.of(1, 2, 3, 4.5),
    ],
    [[[], []], "float32", [2, 0], Float32Array.of()],
    [[2n ** 62n + 1n, -1], "int64", [2], BigInt64Array.of(2n ** 62n + 1n, -1n)],
    [[true, false], "bool", [2], Uint8Array.of(1, 0)],
    ["é", "string", [], [utf8("é")]],
    [[Uint8Array.of(255), "a"], "string", [2], [Uint8Array.of(255), utf8("a")]],
    [[{ re: 1, im: -2 }], "complex64", [1], Float32Array.of(1, -2)],
    [Buffer.from([1, 2]), "uint8", [2], Uint8Array.of(1, 2)],
    [Uint8ClampedArray.of(9), "uint8", [1], Uint8Array.of(9)],
    [Uint16Array.of(9), "uint16", [1], Uint16Array.of(9)],
    [[Int16Array.of(1), Int16Array.of(2)], "int16", [2, 1], Int16Array.of(1, 2)],
  ];
  for (const [values, dtype, shape, data] of cases)
    assert.deepEqual(tensor(values), { dtype, shape, data });
});

test("tensor converts to a given dtype and shape", () => {
  assert.deepEqual(tensor([1, 2], { dtype: "int64", shape: [2, 1] }), {
    dtype: "int64",
    shape: [2, 1],
    data: BigInt64Array.of(1n, 2n),
  });
  assert.deepEqual(tensor([1, -2], { dtype: "float16" }).data, Uint16Array.of(0x3c00, 0xc000));
  assert.deepEqual(tensor(Float32Array.of(1), { dtype: "bfloat16" }).data, Uint16Array.of(0x3f80));
  assert.deepEqual(
    tensor(Uint16Array.of(0x3c00), { dtype: "float16" }).data,
    Uint16Array.of(0x3c00),
  );
  assert.deepEqual(tensor(Float32Array.of(1, 2), { dtype: "complex64" }).shape, [1]);
  assert.deepEqual(
    tensor(2n ** 64n - 1n, { dtype: "uint64" }).data,
    BigUint64Array.of(2n ** 64n - 1n),
  );
  assert.deepEqual(tensor(Uint8Array.of(1, 2), { dtype: "string" }), {
    dtype: "string",
    shape: [],
    data: [Uint8Array.of(1, 2)],
  });
});

test("tensor refuses a value that the dtype cannot hold", () => {
  const cases = [
    [1.5, "int32"],
    [300, "uint8"],
    [-1, "uint64"],
    [2 ** 53, "int64"],
    [2n ** 63n, "int64"],
    [-1n, "uint64"],
    [2n ** 31n, "int32"],
    [NaN, "int32"],
    [Infinity, "int64"],
    [2, "bool"],
    [8, "int4"],
    [1e39, "float32"],
    [65520, "float16"],
    [Infinity, "float8_e4m3fn"],
    ["1", "float32"],
    [null, "float32"],
    [{ re: 1, im: 1 }, "float32"],
    [10n ** 400n, "float64"],
  ];
  for (const [value, dtype] of cases) {
    assert.throws(
      () => tensor([0, value], { dtype }),
      failsWith("INVALID_VALUE", new RegExp(`${dtype}.*index 1`)),
      dtype,
    );
  }
  assert.throws(
    () => tensor(Int32Array.of(-1), { dtype: "uint32" }),
    failsWith("INVALID_VALUE", /found -1/),
  );
  assert.throws(() => tensor(Uint8Array.of(2), { dtype: "bool" }), failsWith("INVALID_VALUE"));
});

test("tensor refuses ragged, cyclic and miscounted values", () => {
  const cycle = [];
  cycle.push(cycle);
  for (const values of [[[1, 2], [3]], [1, [2]], [[1], 2], cycle])
    assert.throws(() => tensor(values), failsWith("INVALID_SHAPE"));
  assert.throws(
    () => tensor([1, 2, 3], { shape: [2, 2] }),
    failsWith("SIZE_MISMATCH", /4 values.*found 3/),
  );
});

test("toArray undoes tensor", () => {
  const cases = [
    [0.5, "float8_e4m3fn"],
    [
      [
        [1.5, -0],
        [NaN, Infinity],
      ],
      "float16",
    ],
    [[2n ** 63n], "uint64"],
    [[true, false], "bool"],
    [[-8], "int4"],
    [[{ re: 1, im: 2 }], "complex128"],
    [["\ufeffé", Uint8Array.of(255)], "string"],
    [[[], []], "int8"],
  ];
  for (const [values, dtype] of cases) assert.deepEqual(toArray(tensor(values, { dtype })), values);
  assert.throws(
    () => toArray({ dtype: "int8", shape: [2 ** 40, 0], data: new Int8Array() }),
    failsWith("LIMIT_EXCEEDED"),
  );
});

test("lists, ragged tensors and optionals become arrays", () => {
  const corpus = readCorpus("tensors");
  const load = (name) =>
    decode(fromBase64(corpus.find((line) => line.name === `variant/${name}-fields`).proto));
  assert.deepEqual(
    toArray(load("list-some-unset")).map((item) => item?.length),
    [undefined, undefined, 2, 1],
  );
  assert.equal(toArray(load("optional-none")), null);
  const splits = (...values) => tensor(values, { dtype: "int64" });
  const ragged = (...tensors) => ({
    typeName: "RaggedTensorVariant",
    metadata: new Uint8Array(),
    tensors,
  });
  const variant = ragged(splits(0, 2, 3), splits(0, 1, 1, 3), tensor([1, 2, 3]));
  assert.deepEqual(toArray(tensor(variant, { dtype: "variant" })), [[[1], []], [[2, 3]]]);
  assert.throws(
    () => unpackVariant(ragged(splits(0, 4), tensor([1]))),
    failsWith("MALFORMED", /rise from 0 to 1/),
  );
  assert.throws(
    () => unpackVariant({ ...variant, typeName: "tensorflow::TensorList" }),
    failsWith("MALFORMED"),
  );
  assert.deepEqual(unpackVariant({ ...variant, typeName: "mine" }), { kind: "unknown" });
});
