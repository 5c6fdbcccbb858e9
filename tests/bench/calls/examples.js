// Examples in memory, beside protobufjs with its glue, JSON, Arrow's builders and framing by hand.
import * as arrow from "apache-arrow";
import * as ours from "tensorproto/examples";
import { writeRecords } from "tensorproto/files";
import { FEATURES, floatList, intList, messageOf, range, rowOf } from "../examples/messages.js";
import { frame } from "../examples/plain-records.js";
import { floats } from "./inputs.js";
import { rowsFrom } from "./rows.js";

/** A step of a sequence, and an Example of a batch, each have about this many values. */
const VALUES_EACH = 10;
const text = new TextDecoder();

function rowsOnOne(Example) {
  const encode = (row) => Example.encode(messageOf(row)).finish();
  const decode = (record) => {
    const { label, name, x } = Example.decode(record).features.feature;
    return {
      label: BigInt64Array.from(label.int64List.value, (long) => long.toBigInt()),
      name: name.bytesList.value,
      x: new Float32Array(x.floatList.value),
    };
  };
  const features = { label: { dtype: "int64" }, x: { dtype: "float32" } };
  const plainOf = (size) => ({ ...rowOf(0), label: 3, x: [...floats(size)] });
  const recordOf = (size) => ours.encodeExample(rowOf(size));
  return [
    ["`encodeExample`", "protobufjs", rowOf, ours.encodeExample, encode],
    [
      "`encodeExample` of plain numbers",
      "protobufjs",
      plainOf,
      (row) => ours.encodeExample(row, { features }),
      encode,
    ],
    ["`decodeExample`", "protobufjs", recordOf, ours.decodeExample, decode],
    [
      "`toJsonLine`",
      "protobufjs and `JSON.stringify`",
      recordOf,
      ours.toJsonLine,
      (record) => JSON.stringify(Example.decode(record)),
    ],
  ];
}

function rowsOnSequence(SequenceExample) {
  const featureLists = { token: { dtype: "int32" }, frames: { dtype: "float32", shape: [8] } };
  const listsOf = (size) => {
    const steps = Math.round(size / VALUES_EACH);
    return {
      token: { dtype: "int32", shape: [steps], data: Int32Array.from(range(steps)) },
      frames: { dtype: "float32", shape: [steps, 8], data: floats(8 * steps) },
    };
  };
  const encodeOurs = (lists) => ours.encodeSequenceExample({ featureLists: lists });
  const encode = ({ token, frames }) => {
    const featureList = {
      token: { feature: Array.from(token.data, (value) => intList([value])) },
      frames: {
        feature: Array.from(token.data, (i) => floatList(frames.data.subarray(8 * i, 8 * i + 8))),
      },
    };
    return SequenceExample.encode({ featureLists: { featureList } }).finish();
  };
  const stepsIn = (record) => SequenceExample.decode(record).featureLists.featureList;
  const decode = (record) => {
    const { frames, token } = stepsIn(record);
    return [
      frames.feature.map((step) => new Float32Array(step.floatList.value)),
      token.feature.map((step) => BigInt64Array.of(step.int64List.value[0].toBigInt())),
    ];
  };
  const parse = (record) => {
    const { frames, token } = stepsIn(record);
    const data = new Float32Array(8 * frames.feature.length);
    frames.feature.forEach((step, i) => data.set(step.floatList.value, 8 * i));
    return [data, Int32Array.from(token.feature, (step) => step.int64List.value[0].low)];
  };
  const recordOf = (size) => encodeOurs(listsOf(size));
  return [
    ["`encodeSequenceExample`", "protobufjs", listsOf, encodeOurs, encode],
    ["`decodeSequenceExample`", "protobufjs", recordOf, ours.decodeSequenceExample, decode],
    [
      "`parseSequenceExamples`",
      "protobufjs",
      recordOf,
      (record) => ours.parseSequenceExamples([record], { featureLists }),
      parse,
    ],
  ];
}

function toTable({ size, columns: { label, name, x } }) {
  const points = new arrow.FixedSizeList(8, new arrow.Field("item", new arrow.Float32()));
  return new arrow.Table({
    label: arrow.makeVector(label.data),
    name: arrow.vectorFromArray(
      name.data.map((bytes) => text.decode(bytes)),
      new arrow.Utf8(),
    ),
    x: arrow.makeVector({ type: points, length: size, child: arrow.makeVector(x.data).data[0] }),
  });
}

const fromTable = (table) => ({
  label: table.getChild("label").toArray(),
  name: table.getChild("name").toArray(),
  x: table.getChild("x").getChildAt(0).toArray(),
});

const buffersOf = ({ columns: { label, name, x } }) => [
  ...new Set([label.data, x.data, ...name.data].map(({ buffer }) => buffer)),
];

function rowsOnMany(Example) {
  const encode = (row) => Example.encode(messageOf(row)).finish();
  const parse = (records) => {
    const [label, x] = [new BigInt64Array(records.length), new Float32Array(8 * records.length)];
    const name = records.map((record, row) => {
      const { feature } = Example.decode(record).features;
      label[row] = feature.label.int64List.value[0].toBigInt();
      x.set(feature.x.floatList.value, 8 * row);
      return feature.name.bytesList.value[0];
    });
    return { label, name, x };
  };
  const rowsOf = (size) => range(Math.round(size / VALUES_EACH)).map((i) => rowOf(8, i));
  const recordsOf = (size) => rowsOf(size).map(encode);
  const batchOf = (size) => ours.parseExamples(recordsOf(size), FEATURES);
  return [
    [
      "`encodeExamples`",
      "protobufjs",
      (size) => ({ batch: batchOf(size), rows: rowsOf(size) }),
      ({ batch }) => ours.encodeExamples(batch),
      ({ rows }) => rows.map(encode),
    ],
    [
      "`parseExamples`",
      "protobufjs",
      recordsOf,
      (records) => ours.parseExamples(records, FEATURES),
      parse,
    ],
    ["`toArrow`", "Arrow's builders", batchOf, (batch) => ours.toArrow(batch, arrow), toTable],
    [
      "`fromArrow`",
      "Arrow's `toArray`",
      (size) => toTable(batchOf(size)),
      ours.fromArrow,
      fromTable,
    ],
    ["`transferables`", "a `Set` of buffers", batchOf, ours.transferables, buffersOf],
    ["`writeRecords`", "framing by hand", recordsOf, writeRecords, (records) => records.map(frame)],
  ];
}

export function exampleRows(root) {
  const [Example, SequenceExample] = ["Example", "SequenceExample"].map((name) =>
    root.lookupType(`tensorflow.${name}`),
  );
  return rowsFrom([
    ...rowsOnOne(Example),
    ...rowsOnSequence(SequenceExample),
    ...rowsOnMany(Example),
  ]);
}
