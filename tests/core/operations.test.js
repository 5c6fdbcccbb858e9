// Selecting and ranking, against plain loops that follow NumPy's rules.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  argmax,
  at,
  cast,
  decode,
  dtypeInfo,
  encode,
  fromNdarray,
  slice,
  tensor,
  toArray,
  topK,
  transpose,
} from "tensorproto";
import { bytesOf } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { NUMERIC_DTYPES, Random } from "../support/random.js";

const random = new Random(7);
const range = (count) => Array.from({ length: count }, (_, i) => i);
const product = (sizes) => sizes.reduce((a, b) => a * b, 1);
const stridesOf = (shape) => shape.map((_, axis) => product(shape.slice(axis + 1)));
const valuesOf = (t) => toArray({ ...t, shape: [product(t.shape)] });
const REAL_DTYPES = NUMERIC_DTYPES.filter((dtype) => dtypeInfo(dtype).kind !== "complex");
const OF_EACH_WIDTH = ["uint8", "float16", "float32", "int64", "complex128"];

/** The bytes of the elements at every sum of one offset from each list. */
function pick(source, offsets) {
  const width = dtypeInfo(source.dtype).bytesPerElement;
  const positions = offsets.reduce(
    (sums, list) => sums.flatMap((a) => list.map((b) => a + b)),
    [0],
  );
  const [from, to] = [bytesOf(source.data), new Uint8Array(positions.length * width)];
  positions.forEach((position, i) => {
    for (let byte = 0; byte < width; byte++) to[i * width + byte] = from[position * width + byte];
  });
  return to;
}

const assertBytes = (result, expected, what) =>
  assert.equal(Buffer.compare(bytesOf(result.data), expected), 0, what);

/** The large ones take many tiles, with edges on each axis. */
const SHAPES = [
  [],
  [1],
  [0, 3],
  [5, 1, 3],
  [2, 3, 4, 5],
  [97, 131, 3],
  [3, 89, 127],
  [301, 293],
  [2, 40_001],
  [7, 2, 2, 611, 2],
];

test("transpose moves every element, for each width and order of axes", () => {
  for (const dtype of OF_EACH_WIDTH) {
    for (const shape of SHAPES) {
      const source = random.tensor(dtype, shape);
      for (let round = 0; round < 3; round++) {
        const left = range(shape.length);
        const axes = shape.map(() => left.splice(random.below(left.length), 1)[0]);
        const result = transpose(source, axes);
        const strides = stridesOf(shape);
        assert.deepEqual(
          result.shape,
          axes.map((axis) => shape[axis]),
        );
        const offsets = axes.map((axis) => range(shape[axis]).map((i) => i * strides[axis]));
        assertBytes(result, pick(source, offsets), `${dtype} [${shape}] by [${axes}]`);
      }
    }
  }
});

test("transpose reverses the axes by default, and refuses an order that is none", () => {
  const words = tensor([
    ["a", "b", "c"],
    ["d", "e", "f"],
  ]);
  assert.deepEqual(toArray(transpose(words)), [
    ["a", "d"],
    ["b", "e"],
    ["c", "f"],
  ]);
  assert.deepEqual([words].map(transpose), [transpose(words, [-1, 0])]);
  for (const axes of [[0], [0, 0], [0, 2], [1, 0, 2], [0.5, 1]])
    assert.throws(() => transpose(words, axes), failsWith("INVALID_ARGUMENT"));
});

/** What Python's `range(size)[start:stop:step]` holds. */
function indicesOf(size, start, stop, step) {
  const [low, high] = step > 0 ? [0, size] : [-1, size - 1];
  const place = (bound, absent) =>
    bound === "" ? absent : Math.min(high, Math.max(low, bound < 0 ? bound + size : bound));
  const [first, end] =
    step > 0 ? [place(start, low), place(stop, high)] : [place(start, high), place(stop, low)];
  const indices = [];
  for (let i = first; step > 0 ? i < end : i > end; i += step) indices.push(i);
  return indices;
}

test("slice takes steps in both directions", () => {
  for (const dtype of OF_EACH_WIDTH) {
    for (const shape of SHAPES) {
      const source = random.tensor(dtype, shape);
      for (let round = 0; round < 8; round++) {
        const bound = (size) => (random.below(3) ? "" : random.below(2 * size + 5) - size - 2);
        const ranges = shape.map((size) => [
          bound(size),
          bound(size),
          random.pick([1, 1, -1, 2, -3, 300]),
        ]);
        const text = `[${ranges.map((each) => each.join(":")).join(", ")}]`;
        const indices = ranges.map((each, axis) => indicesOf(shape[axis], ...each));
        const offsets = indices.map((list, axis) => list.map((i) => i * stridesOf(shape)[axis]));
        const result = slice(source, text);
        assert.deepEqual(
          result.shape,
          indices.map(({ length }) => length),
          text,
        );
        assertBytes(result, pick(source, offsets), `${dtype} [${shape}] ${text}`);
      }
    }
  }
});

test("slice takes a few columns of long rows, in either direction", () => {
  for (const dtype of OF_EACH_WIDTH) {
    const source = random.tensor(dtype, [5003, 211]);
    for (const [text, rows, columns] of [
      ["[:, 7]", range(5003), [7]],
      ["[::-2, 3:6]", indicesOf(5003, "", "", -2), [3, 4, 5]],
      ["[:, 5:2:-1]", range(5003), [5, 4, 3]],
      ["[:, ::200]", range(5003), [0, 200]],
    ]) {
      const offsets = [rows.map((row) => 211 * row), columns];
      assertBytes(slice(source, text), pick(source, offsets), `${dtype} ${text}`);
    }
  }
});

test("an ndarray may repeat and overlap its elements", () => {
  const source = random.tensor("int16", [90_000]);
  const views = [
    { shape: [70, 5000], stride: [0, 3], offset: 7 },
    { shape: [5000, 70], stride: [-2, 0], offset: 20_000 },
    { shape: [900, 200, 2], stride: [1, 1, 80_000], offset: 0 },
  ];
  for (const view of views) {
    const offsets = view.shape.map((size, axis) => range(size).map((i) => i * view.stride[axis]));
    assertBytes(
      fromNdarray({ ...view, data: source.data }),
      pick(source, [[view.offset], ...offsets]),
    );
  }
});

test("slice takes a number, and shows the brackets that a range lacks", () => {
  const rows = tensor([
    [1, 2],
    [3, 4],
  ]);
  assert.deepEqual([slice(rows, 0), slice(rows, -1)], [tensor([1, 2]), tensor([3, 4])]);
  assert.throws(() => slice(rows, 2), failsWith("INVALID_SLICE", /index 2 is outside/));
  assert.throws(() => slice(rows, 0.5), failsWith("INVALID_SLICE"));
  assert.throws(() => slice(rows, "2:5"), failsWith("INVALID_SLICE", /"\[2:5\]"/));
  assert.throws(
    () => decode(encode(rows), { slice: "[::-1]" }),
    failsWith("INVALID_SLICE", /step of 1/),
  );
});

test("at gives what toArray gives, for every dtype", () => {
  for (const dtype of [...NUMERIC_DTYPES, "string"]) {
    const source = random.tensor(dtype, [3, 4]);
    const rows = toArray(source);
    assert.deepEqual([at(source, [1, 2]), at(source, [-1, -4])], [rows[1][2], rows[2][0]], dtype);
  }
  assert.equal(at(tensor(true), []), true);
  for (const index of [[2], [-3], [], [0, 0], [0.5]])
    assert.throws(() => at(tensor([1, 2]), index), failsWith("INVALID_SLICE"));
  assert.throws(() => at({ ...tensor([1]), shape: [2] }, [1]), failsWith("SIZE_MISMATCH"));
});

/** It is negative if `a` ranks above `b`. Only NaN differs from itself. */
const byRank = (a, b) => (a !== a || b !== b ? (b !== b) - (a !== a) : a > b ? -1 : a < b ? 1 : 0);
const ranked = (values) => range(values.length).sort((i, j) => byRank(values[i], values[j]));

/** Random bits have many NaNs, and few values have many ties. Ascending values are the worst case. */
function samples(dtype, shape) {
  const of = (value) => cast(tensor(Float64Array.from(range(product(shape)), value), shape), dtype);
  return [
    random.tensor(dtype, shape),
    of(() => random.pick([-2, -0, 0, 1, -1])),
    of((i) => i / 64 - 9),
  ];
}

test("argmax gives the first of the largest values, along any axis", () => {
  for (const dtype of REAL_DTYPES) {
    for (const shape of [[1], [4099], [5, 3, 17], [3, 2051]]) {
      for (const source of samples(dtype, shape)) {
        const values = valuesOf(source);
        const axis = random.below(shape.length);
        const [size, inner] = [shape[axis], stridesOf(shape)[axis]];
        const expected = range(values.length / size).map((i) => {
          const first = (i - (i % inner)) * size + (i % inner);
          return ranked(range(size).map((j) => values[first + j * inner]))[0];
        });
        const options = { dtype: "int32", shape: shape.toSpliced(axis, 1) };
        assert.deepEqual(
          argmax(source, { axis }),
          tensor(expected, options),
          `${dtype} [${shape}] ${axis}`,
        );
      }
    }
  }
});

test("topK gives the largest values in order, with the lower index first among equals", () => {
  for (const dtype of REAL_DTYPES) {
    for (const [size, k] of [
      [1, 1],
      [7, 0],
      [7, 7],
      [1001, 5],
      [2500, 2100],
    ]) {
      for (const source of samples(dtype, [2, size])) {
        const { values, indices } = topK(source, k);
        const expected = toArray(source).map((row) => ranked(row).slice(0, k));
        assert.deepEqual(toArray(indices), expected, `${dtype}, ${k} of ${size}`);
        const positions = expected.flatMap((row, i) => row.map((index) => i * size + index));
        assert.deepEqual([values.dtype, values.shape], [dtype, [2, k]]);
        assertBytes(values, pick(source, [positions]));
      }
    }
  }
});

test("ranking goes by values and not by bits, and refuses what has no order", () => {
  const logits = tensor([[-3, 0.5, -0.25]], { dtype: "float16" });
  assert.deepEqual([argmax(logits), ...[logits].map(argmax)].map(toArray), [[1], [1]]);
  assert.deepEqual(toArray(argmax(logits, 0)), [0, 0, 0]);
  assert.deepEqual(argmax(tensor([], [0, 3])).shape, [0]);
  for (const source of [tensor(["a"]), tensor([{ re: 1, im: 0 }])]) {
    assert.throws(() => argmax(source), failsWith("UNSUPPORTED"));
    assert.throws(() => topK(source, 1), failsWith("UNSUPPORTED"));
  }
  for (const source of [tensor(1), tensor([])])
    assert.throws(() => argmax(source), failsWith("INVALID_SHAPE"));
  assert.throws(() => argmax(logits, { axis: 2 }), failsWith("INVALID_ARGUMENT", /axis/));
  assert.throws(() => topK(logits, 4), failsWith("INVALID_SHAPE", /from 4 to/));
});
