// `records --schema` says which strings are serialized tensors or pictures.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { encode, tensor } from "tensorproto";
import { encodeExample, encodeSequenceExample, readExamples } from "tensorproto/examples";
import { decodeImage } from "tensorproto/images";
import { collect, fileOf } from "../examples/support.js";
import { PICTURES } from "../images/support.js";
import { save, scratch, succeed } from "./support.js";

const picture = (name) => PICTURES.find((each) => each.name === name).bytes;
const ints = (...shape) =>
  encode(tensor(new Int32Array(shape.reduce((a, b) => a * b, 1)), { shape }));
const schemaOf = (records) =>
  JSON.parse(succeed("records", save("set.tfrecord", fileOf(records)), "--schema"));

test("tensors and pictures get a description that reads them", async () => {
  const tensors = { dtype: "int32", encoding: "tensor" };
  const pictures = { dtype: "uint8", encoding: "image" };
  const bytes = { dtype: "string", shape: [] };
  const cases = {
    fixed: [ints(2, 3), ints(2, 3), { ...tensors, shape: [2, 3] }],
    rows: [ints(1, 3), ints(4, 3), { ...tensors, shape: [null, 3], ragged: true }],
    pairs: [[ints(3), ints(3)], [ints(3), ints(3)], { ...tensors, shape: [2, 3] }],
    optional: [ints(3), undefined, { ...tensors, shape: [null, 3], ragged: true }],
    columns: [ints(2, 3), ints(2, 4), bytes],
    dtypes: [ints(1), encode(tensor([0.5])), bytes],
    partly: [ints(1), "text", bytes],
    photo: [picture("grey.jpg"), picture("4:2:0.jpg"), { ...pictures, shape: [11, 19, 3] }],
    mixed: [picture("rgba-8.png"), picture("grey.jpg"), { ...pictures, shape: [11, 19, 3] }],
    depth: [
      picture("grey-16.png"),
      picture("grey-16.png"),
      { ...pictures, dtype: "uint16", shape: [11, 19, 1] },
    ],
    written: [picture("grey.jpg").toString("base64"), picture("grey.jpg"), bytes],
  };
  const column = (place) =>
    Object.fromEntries(Object.entries(cases).map(([name, row]) => [name, row[place]]));
  const features = schemaOf([encodeExample(column(0)), encodeExample(column(1))]);
  assert.deepEqual(features, column(2));
  const path = join(scratch, "set.tfrecord");
  const [{ columns }] = await collect(readExamples(path, { features, decodeImage }));
  const depths = decodeImage(cases.depth[0], { dtype: "uint16" }).data;
  assert.deepEqual(columns.depth.data, Uint16Array.of(...depths, ...depths));
});

test("so do the steps of a feature list", () => {
  const record = encodeSequenceExample({ featureLists: { state: [ints(2), ints(2)] } });
  assert.deepEqual(schemaOf([record])["@featureLists"], {
    state: { dtype: "int32", shape: [2], encoding: "tensor" },
  });
});
