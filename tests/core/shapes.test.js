// stack, concat, reshape, NumPy's slices and many parts. tests/tensorflow compares them with NumPy.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assemble,
  concat,
  decode,
  encode,
  formatSlice,
  parseSlice,
  reshape,
  resolveSlice,
  slice,
  sliceShape,
  stack,
  tensor,
  toArray,
} from "tensorproto";
import { failsWith } from "../support/errors.js";
import { Random } from "../support/random.js";

const ramp = (shape) =>
  tensor(
    new Int32Array(shape.reduce((a, b) => a * b, 1)).map((_, i) => i),
    { shape },
  );
const CUBE = ramp([2, 3, 4]);

test("a slice in brackets means what it does in NumPy", () => {
  const cases = {
    "[0:2, ..., -1]": [
      [3, 7, 11],
      [15, 19, 23],
    ],
    " [ 1 , -2: , :2, ] ": [
      [16, 17],
      [20, 21],
    ],
    "[-1,-1,-1]": 23,
    "[None, 0, 0, 2:99:1]": [[2, 3]],
    "[:, 2:1, 0]": [[], []],
    "[1, ..., 0, -99:-3]": [12],
    "[...]": toArray(CUBE),
    "[]": toArray(CUBE),
  };
  for (const [text, values] of Object.entries(cases)) {
    const part = slice(CUBE, text);
    assert.deepEqual(toArray(part), values, text);
    assert.deepEqual(sliceShape(text, CUBE.shape), part.shape);
    for (const storage of ["content", "fields"])
      assert.deepEqual(decode(encode(CUBE, { storage }), { slice: text }), part);
  }
  assert.deepEqual(
    toArray(
      slice(
        tensor([
          ["a", "b"],
          ["c", "d"],
        ]),
        "[:, 1]",
      ),
    ),
    ["b", "d"],
  );
});

test("resolveSlice gives a plain slice and the result's shape", () => {
  const [whole, last] = [
    { start: 0, length: null },
    { start: 3, length: 1 },
  ];
  assert.deepEqual(resolveSlice("[:, -1]", [2, 4]), { slice: [whole, last], shape: [2] });
  assert.deepEqual(resolveSlice("-:3,1", [2, 4]), { slice: [whole, last], shape: [2, 1] });
  assert.deepEqual(resolveSlice("[1:1]", [2, 4]), { slice: null, shape: [0, 4] });
  assert.deepEqual(resolveSlice("[:]", [0]), { slice: [whole], shape: [0] });
});

test("a bad slice in brackets says what is wrong", () => {
  const cases = {
    "[2]": /index 2 is outside axis 0/,
    "[0, -4]": /index -4 is outside axis 1/,
    "[::0]": /found "::0"/,
    "[0,,1]": /found ""/,
    "[1.5]": /found "1.5"/,
    "[0:1:1:1]": /found "0:1:1:1"/,
    "[0, 0, 0, 0]": /at most 3/,
    "[..., ...]": /one \.\.\./,
    "[0": /ends with \]/,
  };
  for (const [text, message] of Object.entries(cases))
    assert.throws(() => slice(CUBE, text), failsWith("INVALID_SLICE", message));
});

test("without a shape, brackets work only where they need none", () => {
  assert.equal(formatSlice("[2:5, :, 7, :3]"), "2,3:-:7,1:0,3");
  for (const text of ["[-1]", "[1:]", "[:-1]", "[..., 0]"])
    assert.throws(() => parseSlice(text), failsWith("INVALID_SLICE", /resolveSlice/));
});

test("assemble takes brackets", () => {
  const parts = ["[0]", "[-1, :, :1]", "[1:, ..., 1:]"].map((text) => ({
    slice: text,
    tensor: slice(CUBE, text),
  }));
  assert.deepEqual(assemble(CUBE.shape, parts), CUBE);
});

test("among thousands of parts in any order, one overlap or gap is found", () => {
  const random = new Random(1);
  const whole = ramp([60, 100]);
  // Bricks, so that no plane across the second axis passes between them all.
  const slices = [];
  for (let row = 0; row < 60; row++) {
    for (let start = 0, length; start < 100; start += length) {
      length = Math.min(1 + random.below(3), 100 - start);
      slices.splice(random.below(slices.length + 1), 0, `${row},1:${start},${length}`);
    }
  }
  const parts = slices.map((text) => ({ slice: text, tensor: slice(whole, text) }));
  assert.deepEqual(assemble(whole.shape, parts), whole);
  assert.throws(
    () => assemble(whole.shape, parts.slice(1)),
    failsWith("INVALID_SLICE", new RegExp(`gap at "${slices[0]}"`)),
  );
  for (let round = 0; round < 5; round++) {
    const extra = { slice: `${random.below(60)},1:${random.below(100)},1`, tensor: ramp([1, 1]) };
    assert.throws(
      () => assemble(whole.shape, [...parts, extra]),
      failsWith("INVALID_SLICE", new RegExp(`overlap in "${extra.slice}"`)),
    );
  }
});

test("concat and stack undo slicing, on every axis", () => {
  const random = new Random(2);
  for (const dtype of ["uint8", "float16", "complex128", "string"]) {
    const whole = random.tensor(dtype, [3, 600, 2]);
    whole.shape.forEach((size, axis) => {
      const take = (item) => slice(whole, `[${":,".repeat(axis)}${item}]`);
      assert.deepEqual(encode(concat([":1", "1:1", "1:"].map(take), axis)), encode(whole));
      assert.deepEqual(
        encode(
          stack(
            Array.from({ length: size }, (_, i) => take(i)),
            axis - 3,
          ),
        ),
        encode(whole),
      );
    });
  }
  assert.deepEqual(toArray(stack([tensor(1), tensor(2)])), [1, 2]);
  assert.deepEqual(concat([ramp([0, 2]), ramp([0, 3])], 1).shape, [0, 5]);
});

test("tensors that do not fit together are refused by their place", () => {
  assert.throws(
    () => concat([CUBE, ramp([2, 4, 4])]),
    failsWith("SIZE_MISMATCH", /tensor 1.*\[2, 4, 4\]/),
  );
  assert.throws(() => concat([CUBE, ramp([2])]), failsWith("SIZE_MISMATCH", /tensor 1/));
  assert.throws(() => stack([CUBE, CUBE, ramp([1, 3, 4])]), failsWith("SIZE_MISMATCH", /tensor 2/));
  assert.throws(
    () => stack([tensor(1), tensor(1n)]),
    failsWith("DTYPE_MISMATCH", /tensor 1.*int64/),
  );
  assert.throws(() => concat([tensor(1)]), failsWith("INVALID_SHAPE", /stack/));
  assert.throws(() => concat([CUBE], 3), failsWith("INVALID_ARGUMENT", /axis/));
  assert.throws(() => stack([]), failsWith("INVALID_ARGUMENT", /at least one/));
});

test("tensors that are all alike are joined and checked as any others are", () => {
  const rows = [0, 2, 4].map((first) => tensor([[first, first + 1]]));
  assert.deepEqual(toArray(concat(rows)), [
    [0, 1],
    [2, 3],
    [4, 5],
  ]);
  assert.deepEqual(toArray(concat(rows, 1)), [[0, 1, 2, 3, 4, 5]]);
  assert.deepEqual(toArray(stack(rows, -1)), [
    [
      [0, 2, 4],
      [1, 3, 5],
    ],
  ]);

  const flags = (...data) => ({ dtype: "bool", shape: [2], data: Uint8Array.from(data) });
  assert.throws(() => stack([flags(0, 1), flags(1, 2)]), failsWith("INVALID_VALUE", /found 2/));
  assert.throws(() => stack([flags(0, 1), flags(1)]), failsWith("SIZE_MISMATCH"));
  const signed = { ...flags(), data: Int8Array.of(0, 1) };
  assert.throws(() => stack([flags(0, 1), signed]), failsWith("DTYPE_MISMATCH"));
});

test("reshape shares the data, and works out one size", () => {
  assert.deepEqual(reshape(CUBE, [-1, 6]), ramp([4, 6]));
  assert.equal(reshape(CUBE, [24]).data, CUBE.data);
  assert.deepEqual(reshape(tensor([{ re: 1, im: 2 }]), []).shape, []);
  assert.deepEqual(reshape(ramp([0, 3]), [-1, 5]).shape, [0, 5]);
  for (const shape of [[5, -1], [25], [0, -1]])
    assert.throws(() => reshape(CUBE, shape), failsWith("SIZE_MISMATCH", /24 elements/));
  assert.throws(() => reshape(CUBE, [-1, -1]), failsWith("INVALID_SHAPE"));
});
