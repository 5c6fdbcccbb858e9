import assert from "node:assert/strict";
import { test } from "node:test";
import { decode, encode, encodedLength, inspect, tensor, toArray } from "tensorproto";
import { fromHex, utf8 } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";

test("each storage writes its own form", () => {
  const two = tensor(2);
  assert.deepEqual(encode(two), fromHex("08 01 12 00 22 04 00 00 00 40"));
  assert.deepEqual(encode(two, { storage: "fields" }), fromHex("08 01 12 00 2a 04 00 00 00 40"));
  assert.deepEqual(
    encode(tensor(["a", "bc"]), { storage: "content" }).subarray(-5),
    fromHex("01 02 61 62 63"),
  );
  assert.throws(
    () => encode(two, { storage: "packed" }),
    failsWith("INVALID_ARGUMENT", /auto, content/),
  );
});

test("compact keeps only what a reader needs, bit for bit", () => {
  const cases = [
    [new Float32Array(5000), "none", 0],
    [new Float32Array(5000).fill(-0), "fields", 1],
    [new Float32Array(5000).fill(-0, 2048), "fields", 2049],
    [new Float64Array(5000).fill(7, 3976), "fields", 3977],
    [Int32Array.of(1, 2, 3, 3), "fields", 3],
    [Int32Array.of(-1, -2, -3, -3), "content", 4],
    [["", "", ""], "none", 0],
    [["a", "long", "long", "long"], "fields", 2],
  ];
  for (const [values, ...expected] of cases) {
    const bytes = encode(tensor(values), { storage: "compact" });
    const { storage, storedValues } = inspect(bytes);
    assert.deepEqual([storage, storedValues], expected);
    assert.deepEqual(decode(bytes), tensor(values));
  }
});

test("encode refuses what does not fit, naming both sides", () => {
  const cases = [
    [
      { dtype: "float32", shape: [2, 3], data: new Float32Array(5) },
      "SIZE_MISMATCH",
      /6 values.*found 5/,
    ],
    [
      { dtype: "complex64", shape: [2], data: new Float32Array(2) },
      "SIZE_MISMATCH",
      /4 values.*found 2/,
    ],
    [
      { dtype: "float32", shape: [1], data: new Float64Array(1) },
      "DTYPE_MISMATCH",
      /Float32Array.*found Float64Array/,
    ],
    [{ dtype: "int32", shape: [1], data: [1.5] }, "DTYPE_MISMATCH", /Int32Array/],
    [
      { dtype: "bool", shape: [2], data: Uint8Array.of(1, 2) },
      "INVALID_VALUE",
      /0 to 1, found 2 at index 1/,
    ],
    [{ dtype: "int4", shape: [1], data: Int8Array.of(-9) }, "INVALID_VALUE", /-8 to 7, found -9/],
    [{ dtype: "string", shape: [1], data: [7] }, "INVALID_ARGUMENT", /string element/],
    [{ dtype: "string", shape: [1], data: ["\ud800"] }, "INVALID_VALUE", /surrogate/],
    [{ dtype: "float32", shape: [-1], data: new Float32Array(1) }, "INVALID_SHAPE", /found -1/],
    [{ dtype: "float32", shape: [0.5], data: new Float32Array(1) }, "INVALID_SHAPE", /found 0.5/],
    [
      { dtype: "float32", shape: Array(255).fill(1), data: new Float32Array(1) },
      "INVALID_SHAPE",
      /254/,
    ],
    [
      { dtype: "float32", shape: [2 ** 40, 2 ** 40, 0], data: new Float32Array(0) },
      "INVALID_SHAPE",
      /2\^63/,
    ],
    [{ dtype: "float", shape: [], data: new Float32Array(1) }, "INVALID_DTYPE", /"float"/],
    [null, "INVALID_ARGUMENT", /a tensor/],
  ];
  for (const [bad, ...expected] of cases) {
    assert.throws(() => encode(bad), failsWith(...expected));
    assert.throws(() => encodedLength(bad), failsWith(...expected));
  }
});

test("encode reads a view at an offset, and no further", () => {
  const data = Int16Array.of(1, 2, 3, 4).subarray(1, 3);
  for (const storage of ["content", "fields", "compact"]) {
    assert.deepEqual(
      toArray(decode(encode({ dtype: "int16", shape: [2], data }, { storage }))),
      [2, 3],
    );
  }
});

test("names keep every character", () => {
  const name = "\ufeffa long name\0with é, 列 and 😀";
  const handle = {
    device: name,
    container: "",
    name,
    hashCode: 2n ** 64n - 1n,
    maybeTypeName: "",
    dtypesAndShapes: [{ dtype: 88, shape: [null, 2] }],
  };
  const tensors = [{ dtype: "resource", shape: [1], data: [handle] }];
  const variant = {
    dtype: "variant",
    shape: [],
    data: [{ typeName: name, metadata: utf8("m"), tensors }],
  };
  assert.deepEqual(decode(encode(variant)), variant);
});
