// Making, reading and rearranging tensors, beside a few lines of JavaScript that check nothing.
import "@tensorflow/tfjs-backend-cpu";
import * as tf from "@tensorflow/tfjs-core";
import * as tp from "tensorproto";
import { bytes, doubles, floats, vectorOf, words } from "./inputs.js";
import { rowsFrom } from "./rows.js";

// Otherwise TensorFlow.js prints advice into the table.
tf.enableProdMode();

function matrixOf(size) {
  const rows = Math.round(Math.sqrt(size));
  const columns = Math.round(size / rows);
  return tp.tensor(floats(rows * columns), [rows, columns]);
}

/** `size` elements in all, in 200 vectors or as many as there can be. */
function vectorsOf(size) {
  const count = Math.min(200, size / 5);
  return Array.from({ length: count }, () => vectorOf(Math.round(size / count)));
}

function indexOfLargest({ data }) {
  let best = 0;
  let largest = data[0];
  for (let i = 1; i < data.length; i++) if (data[i] > largest) largest = data[(best = i)];
  return best;
}

const topFive = ({ data }) => [...data.keys()].sort((a, b) => data[b] - data[a]).slice(0, 5);

function setEach(parts) {
  const { length } = parts[0].data;
  const joined = new Float32Array(parts.length * length);
  for (let i = 0; i < parts.length; i++) joined.set(parts[i].data, i * length);
  return joined;
}

function zip([{ data: first }, { data: second }]) {
  const pairs = new Float32Array(2 * first.length);
  for (let i = 0; i < first.length; i++) {
    pairs[2 * i] = first[i];
    pairs[2 * i + 1] = second[i];
  }
  return pairs;
}

function flip({ shape: [rows, columns], data }) {
  const flipped = new Float32Array(data.length);
  for (let row = 0; row < rows; row++)
    for (let column = 0; column < columns; column++)
      flipped[column * rows + row] = data[row * columns + column];
  return flipped;
}

function firstColumn({ shape: [rows, columns], data }) {
  const column = new Float32Array(rows);
  for (let row = 0; row < rows; row++) column[row] = data[row * columns];
  return column;
}

const rowsOf = ({ shape: [rows, columns], data }) =>
  Array.from({ length: rows }, (_, row) =>
    Array.from(data.subarray(row * columns, (row + 1) * columns)),
  );

function moments({ data }) {
  let [min, max, sum, squares] = [Infinity, -Infinity, 0, 0];
  for (let i = 0; i < data.length; i++) {
    const value = data[i];
    if (value < min) min = value;
    if (value > max) max = value;
    sum += value;
    squares += value * value;
  }
  return { min, max, sum, squares };
}

function largestError([{ data: a }, { data: b }]) {
  let largest = 0;
  for (let i = 0; i < a.length; i++) largest = Math.max(largest, Math.abs(a[i] - b[i]));
  return largest;
}

function areSame([{ data: a }, { data: b }]) {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

function subtract([{ data: a }, { data: b }]) {
  const result = new Float64Array(a.length);
  for (let i = 0; i < a.length; i++) result[i] = a[i] - b[i];
  return result;
}

const pairOf = (size) => [vectorOf(size), vectorOf(size)];
const twinsOf = (size) => [vectorOf(size)].flatMap((one) => [one, structuredClone(one)]);
const nestedOf = (size) => tp.toArray(matrixOf(size));
const integersOf = (Type) => (size) =>
  tp.tensor(Type.from(bytes(size), Type === BigInt64Array ? BigInt : Number));
const transposedOf = (size) => {
  const { shape, data } = matrixOf(size);
  return {
    shape,
    data,
    view: { data, shape: shape.toReversed(), stride: [1, shape[1]], offset: 0 },
  };
};
const decoder = new TextDecoder();

export const OPERATION_ROWS = rowsFrom([
  ["`argmax`", "a loop", vectorOf, tp.argmax, indexOfLargest],
  ["`topK` of 5", "a sort", vectorOf, (t) => tp.topK(t, 5), topFive],
  ["`stack` of 200 vectors", "`set` in a loop", vectorsOf, tp.stack, setEach],
  ["`stack` of two, on the last axis", "a loop", pairOf, (pair) => tp.stack(pair, -1), zip],
  ["`concat` of two", "`set` in a loop", pairOf, tp.concat, setEach],
  ["`transpose` of a matrix", "a loop", matrixOf, tp.transpose, flip],
  [
    "`slice`, one row",
    "`slice`",
    matrixOf,
    (t) => tp.slice(t, 1),
    ({ shape, data }) => data.slice(shape[1], 2 * shape[1]),
  ],
  ["`slice`, one column", "a loop", matrixOf, (t) => tp.slice(t, "[:, 0]"), firstColumn],
  ["`at`", "an index", matrixOf, (t) => tp.at(t, [1, 1]), ({ shape, data }) => data[shape[1] + 1]],
  [
    "`reshape`",
    "a new object",
    matrixOf,
    (t) => tp.reshape(t, [-1]),
    (t) => ({ ...t, shape: [t.data.length] }),
  ],
  [
    "`tensor` of numbers",
    "`new Float32Array`",
    doubles,
    tp.tensor,
    (list) => new Float32Array(list),
  ],
  [
    "`tensor` of nested arrays",
    "`flat` and the same",
    nestedOf,
    tp.tensor,
    (rows) => new Float32Array(rows.flat()),
  ],
  ["`toArray`", "`Array.from` for each row", matrixOf, tp.toArray, rowsOf],
  [
    "`toArray` of strings",
    "a `TextDecoder`",
    (size) => tp.tensor(words(size)),
    tp.toArray,
    ({ data }) => data.map((text) => decoder.decode(text)),
  ],
  [
    "`cast`, uint8 to float32",
    "`new Float32Array`",
    integersOf(Uint8Array),
    (t) => tp.cast(t, "float32"),
    (t) => new Float32Array(t.data),
  ],
  [
    "`cast`, int16 to float32",
    "`new Float32Array`",
    integersOf(Int16Array),
    (t) => tp.cast(t, "float32"),
    (t) => new Float32Array(t.data),
  ],
  [
    "`cast`, float32 to float64",
    "`new Float64Array`",
    vectorOf,
    (t) => tp.cast(t, "float64"),
    (t) => new Float64Array(t.data),
  ],
  [
    "`cast`, int64 to int32",
    "`Int32Array.from`",
    integersOf(BigInt64Array),
    (t) => tp.cast(t, "int32"),
    (t) => Int32Array.from(t.data, Number),
  ],
  ["`stats` with `bins: 0`", "a loop", vectorOf, (t) => tp.stats(t, { bins: 0 }), moments],
  ["`equals`", "a loop", twinsOf, (pair) => tp.equals(...pair), areSame],
  [
    "`compare`",
    "a loop for the largest error",
    pairOf,
    (pair) => tp.compare(...pair),
    largestError,
  ],
  ["`difference`", "a loop", pairOf, (pair) => tp.difference(...pair), subtract],
  [
    "`formatElements`",
    "`String` for each",
    vectorOf,
    tp.formatElements,
    ({ data }) => Array.from(data, String),
  ],
  ["`fromNdarray`, transposed", "a loop", transposedOf, ({ view }) => tp.fromNdarray(view), flip],
  [
    "`toNdarray`",
    "a new object",
    matrixOf,
    tp.toNdarray,
    ({ shape, data }) => ({ data, shape, stride: [shape[1], 1], offset: 0 }),
  ],
  [
    "`toTfjs`",
    "`tf.tensor`",
    matrixOf,
    (t) => tp.toTfjs(t, tf).dispose(),
    ({ shape, data }) => tf.tensor(data, shape).dispose(),
  ],
  [
    "`fromTfjs`",
    "a copy of `dataSync`",
    (size) => tf.tensor(floats(size)),
    (t) => tp.fromTfjs(t),
    (t) => t.dataSync().slice(),
  ],
]);
