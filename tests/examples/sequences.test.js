import assert from "node:assert/strict";
import { test } from "node:test";
import {
  inferSequenceFeatures,
  parseSequenceExamples,
  readSequenceExamples,
  transferables,
} from "tensorproto/examples";
import { example, mapEntry } from "../files/formats.js";
import { concat, field } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { collect, fileOf, floats, ints, NO_LIST, range, strings, texts } from "./support.js";

function sequence(context, lists) {
  const entries = Object.entries(lists).map(([name, steps]) =>
    mapEntry(1, name, ...steps.map((step) => field(1, step))),
  );
  return concat(example(context), field(2, ...entries));
}

const records = [
  sequence({ id: ints(1) }, { x: [floats(1, 2)], words: [strings("a", "b"), NO_LIST] }),
  sequence({ id: ints(2) }, {}),
  sequence({ id: ints(3) }, { x: [floats(3, 4), floats(5, 6)], words: [strings("c")] }),
];
const features = {
  context: { id: { dtype: "int64", shape: [] } },
  featureLists: { words: { dtype: "string", ragged: true }, x: { dtype: "float32", shape: [2] } },
};

test("fixed steps are padded, and ragged ones are split twice", () => {
  const x = { dtype: "float32", shape: [2], default: -1 };
  const featureLists = { ...features.featureLists, x };
  const batch = parseSequenceExamples(records, { ...features, featureLists });
  assert.deepEqual(batch.context.id.data, BigInt64Array.of(1n, 2n, 3n));
  assert.deepEqual(batch.featureLists.x, {
    dtype: "float32",
    shape: [3, 2, 2],
    data: Float32Array.of(1, 2, -1, -1, -1, -1, -1, -1, 3, 4, 5, 6),
  });
  const { rowSplits, values } = batch.featureLists.words;
  assert.deepEqual(
    [[...rowSplits], [...values.rowSplits]],
    [
      [0, 2, 2, 3],
      [0, 2, 2, 3],
    ],
  );
  assert.deepEqual(texts(values.values.data), ["a", "b", "c"]);
  assert.deepEqual(batch.lengths, { words: Int32Array.of(2, 0, 1), x: Int32Array.of(1, 0, 2) });
  assert.deepEqual(structuredClone(batch, { transfer: transferables(batch) }).lengths.x.length, 3);
  assert.equal(batch.lengths.x.length, 0);
});

test("a record that is too large for the heap gives the same", () => {
  const padding = { other: strings(new Uint8Array(70_000)) };
  const lists = { x: range(300).map((i) => floats(i, -i)), words: [strings("a"), NO_LIST] };
  const parse = (more) =>
    parseSequenceExamples([sequence({ id: ints(1), ...more }, lists)], features);
  assert.deepEqual(parse(padding), parse({}));
});

test("steps of every length keep their values, around one that is laid out otherwise", () => {
  const parse = (steps, x) =>
    parseSequenceExamples([sequence({}, { x: steps })], { featureLists: { x } }).featureLists.x;
  const values = range(64).map((bit) => BigInt.asIntN(64, 1n << BigInt(bit)));
  const steps = values.map((value) => ints(value));
  const unpacked = field(3, Uint8Array.of(8, 7));
  assert.deepEqual(
    parse([...steps, unpacked, ...steps], { dtype: "int64" }).data,
    BigInt64Array.of(...values, 7n, ...values),
  );
  assert.deepEqual(parse(steps.slice(0, 8), { dtype: "uint8" }).data.at(-1), 128);
  assert.throws(() => parse(steps, { dtype: "uint8" }), /step 8: .*256/);
  for (const width of range(40, 1)) {
    const step = (first) => floats(...range(width, first * width));
    const inTwoLists = concat(step(2), floats());
    assert.deepEqual(
      parse([step(0), step(1), inTwoLists, step(3)], { dtype: "float32", shape: [width] }).data,
      Float32Array.from(range(4 * width)),
    );
  }
});

test("what is inferred is accepted, and is the default", async () => {
  const file = fileOf(records);
  assert.deepEqual(await inferSequenceFeatures(file), features);
  const expected = [records.slice(0, 2), records.slice(2)].map((part) =>
    parseSequenceExamples(part, features),
  );
  assert.deepEqual(
    await collect(readSequenceExamples(file, { ...features, batchSize: 2 })),
    expected,
  );
  const inferred = readSequenceExamples(file, { batchSize: 2, dropRemainder: true });
  assert.deepEqual(await collect(inferred), expected.slice(0, 1));
});

test("a step that does not fit is named", async () => {
  const parse =
    (...x) =>
    () =>
      parseSequenceExamples([records[0], sequence({ id: ints(1) }, { x })], features);
  assert.throws(
    parse(floats(1, 2), floats(1)),
    failsWith("SIZE_MISMATCH", /^record 1: feature "x": step 1: /),
  );
  assert.throws(parse(ints(1, 2)), failsWith("DTYPE_MISMATCH", /step 0/));
  assert.throws(parse(NO_LIST), failsWith("NOT_FOUND", /step 0/));
  const late = [...range(10_000).map(() => records[1]), records[0]];
  await assert.rejects(
    collect(readSequenceExamples(fileOf(late))),
    failsWith("DATA_LOSS", /^record 10000: feature "x".*inferred/),
  );
  const padded = { featureLists: { x: { dtype: "float32", shape: [null] } } };
  assert.throws(() => parseSequenceExamples([], padded), failsWith("INVALID_ARGUMENT", /one step/));
});

test("steps can be pictures, and padding is black", () => {
  const decodeImage = (bytes) => ({ dtype: "uint8", shape: [1, 1, 1], data: bytes });
  const featureLists = { frames: { dtype: "uint8", shape: [1, 1, 1], encoding: "image" } };
  const clips = [["a"], ["b", "c"]].map((frames) =>
    sequence({}, { frames: frames.map((each) => strings(each)) }),
  );
  assert.deepEqual(
    parseSequenceExamples(clips, { featureLists }, { decodeImage }).featureLists.frames,
    {
      dtype: "uint8",
      shape: [2, 2, 1, 1, 1],
      data: Uint8Array.of(97, 0, 98, 99),
    },
  );
});
