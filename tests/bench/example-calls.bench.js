// Each call on Examples and records beside the lines that it replaces: protobufjs with the glue to
// and from typed arrays, JSON, Arrow's own builders, and framing written by hand.
import { createReadStream, createWriteStream, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { finished } from "node:stream/promises";
import * as arrow from "apache-arrow";
import protobuf from "protobufjs";
import * as ours from "tensorproto/examples";
import { createRecordWriter, readRecords, writeRecords } from "tensorproto/files";
import { root } from "../../tools/run.js";
import { Random } from "../support/random.js";
import { timeReading } from "./examples/contest.js";
import { frame, unframe } from "./examples/plain-records.js";
import { duration, race, speedup, table } from "./measure.js";

const SIZES = [10, 1000, 100_003];
const RACE = { rounds: 5, sampleMs: 15 };
const FEATURES = {
  label: { dtype: "int64" },
  name: { dtype: "string" },
  x: { dtype: "float32", shape: [8] },
};

const schema = protobuf.loadSync(join(root, "proto/tensorflow/example.proto"));
const [Example, SequenceExample] = ["Example", "SequenceExample"].map((name) =>
  schema.lookupType(name),
);
const random = new Random(1);
const range = (count) => Array.from({ length: count }, (_, i) => i);
const floats = (count) => new Float32Array(count).map(random.float);
const [utf8, text] = [new TextEncoder(), new TextDecoder()];

const floatList = (value) => ({ floatList: { value } });
const intList = (value) => ({ int64List: { value } });
const messageOf = ({ label, name, x }) => ({
  features: {
    feature: {
      label: intList([Number(label)]),
      name: { bytesList: { value: [utf8.encode(name)] } },
      x: floatList(x),
    },
  },
});
const theirEncode = (row) => Example.encode(messageOf(row)).finish();

function theirDecode(record) {
  const { label, name, x } = Example.decode(record).features.feature;
  return {
    label: BigInt64Array.from(label.int64List.value, (long) => long.toBigInt()),
    name: name.bytesList.value,
    x: new Float32Array(x.floatList.value),
  };
}

function theirParse(records) {
  const [label, x] = [new BigInt64Array(records.length), new Float32Array(8 * records.length)];
  const name = records.map((record, row) => {
    const { feature } = Example.decode(record).features;
    label[row] = feature.label.int64List.value[0].toBigInt();
    x.set(feature.x.floatList.value, 8 * row);
    return feature.name.bytesList.value[0];
  });
  return { label, name, x };
}

const rowOf = (size, i = 0) => ({ label: BigInt(i % 10), name: `user-${i}`, x: floats(size) });

/** One Example with `size` floats. */
function callsOnOne(size) {
  const row = rowOf(size);
  const record = ours.encodeExample(row);
  const plain = { ...row, label: 3, x: [...row.x] };
  const features = { label: { dtype: "int64" }, x: { dtype: "float32" } };
  return {
    encodeExample: [() => ours.encodeExample(row), () => theirEncode(row)],
    "encodeExample of plain numbers": [
      () => ours.encodeExample(plain, { features }),
      () => theirEncode(plain),
    ],
    decodeExample: [() => ours.decodeExample(record), () => theirDecode(record)],
    toJsonLine: [() => ours.toJsonLine(record), () => JSON.stringify(Example.decode(record))],
  };
}

/** One SequenceExample with `size` steps of a token and 8 floats. */
function callsOnSequence(size) {
  const token = { dtype: "int32", shape: [size], data: Int32Array.from(range(size)) };
  const frames = { dtype: "float32", shape: [size, 8], data: floats(8 * size) };
  const encode = () => ours.encodeSequenceExample({ featureLists: { token, frames } });
  const record = encode();
  const featureLists = { token: { dtype: "int32" }, frames: { dtype: "float32", shape: [8] } };
  const theirLists = () => ({
    token: { feature: Array.from(token.data, (value) => intList([value])) },
    frames: { feature: range(size).map((i) => floatList(frames.data.subarray(8 * i, 8 * i + 8))) },
  });
  const theirSteps = () => SequenceExample.decode(record).featureLists.featureList;
  const theirTensors = () => {
    const lists = theirSteps();
    const data = new Float32Array(8 * size);
    lists.frames.feature.forEach((step, i) => data.set(step.floatList.value, 8 * i));
    return [data, Int32Array.from(lists.token.feature, (step) => step.int64List.value[0].low)];
  };
  const theirArrays = () => {
    const lists = theirSteps();
    return [
      lists.frames.feature.map((step) => new Float32Array(step.floatList.value)),
      lists.token.feature.map((step) => BigInt64Array.of(step.int64List.value[0].toBigInt())),
    ];
  };
  return {
    encodeSequenceExample: [
      encode,
      () => SequenceExample.encode({ featureLists: { featureList: theirLists() } }).finish(),
    ],
    decodeSequenceExample: [() => ours.decodeSequenceExample(record), theirArrays],
    parseSequenceExamples: [
      () => ours.parseSequenceExamples([record], { featureLists }),
      theirTensors,
    ],
  };
}

/** `size` small Examples. */
function callsOnMany(size) {
  const rows = range(size).map((i) => rowOf(8, i));
  const records = rows.map(theirEncode);
  const batch = ours.parseExamples(records, FEATURES);
  const { label, name, x } = batch.columns;
  const points = new arrow.FixedSizeList(8, new arrow.Field("item", new arrow.Float32()));
  const theirTable = () =>
    new arrow.Table({
      label: arrow.makeVector(label.data),
      name: arrow.vectorFromArray(
        name.data.map((bytes) => text.decode(bytes)),
        new arrow.Utf8(),
      ),
      x: arrow.makeVector({ type: points, length: size, child: arrow.makeVector(x.data).data[0] }),
    });
  const made = theirTable();
  const theirColumns = () => ({
    label: made.getChild("label").toArray(),
    name: made.getChild("name").toArray(),
    x: made.getChild("x").getChildAt(0).toArray(),
  });
  return {
    encodeExamples: [() => ours.encodeExamples(batch), () => rows.map(theirEncode)],
    parseExamples: [() => ours.parseExamples(records, FEATURES), () => theirParse(records)],
    toArrow: [() => ours.toArrow(batch, arrow), theirTable],
    fromArrow: [() => ours.fromArrow(made), theirColumns],
    writeRecords: [() => writeRecords(records), () => Buffer.concat(records.map(frame))],
  };
}

function synchronousCalls(title, callsOf) {
  const rows = new Map();
  for (const size of SIZES) {
    for (const [name, [us, them]] of Object.entries(callsOf(size))) {
      const times = race({ us, them }, RACE);
      rows.set(name, [
        ...(rows.get(name) ?? [name]),
        duration(times.us),
        speedup(times.them, times.us),
      ]);
    }
  }
  const header = SIZES.flatMap((size) => [size.toLocaleString("en"), "Against it"]);
  return table(title, ["Call", ...header], [...rows.values()]);
}

async function countOf(items) {
  let count = 0;
  for await (const item of items) count += item ? 1 : 0;
  return count;
}

async function callsOnFiles(folder, size) {
  const rows = range(size).map((i) => rowOf(8, i));
  const records = rows.map(theirEncode);
  const [path, lines, out] = ["in.tfrecord", "in.jsonl", "out.tfrecord"].map((name) =>
    join(folder, name),
  );
  writeFileSync(path, writeRecords(records));
  const lineOf = ({ label, name, x }) =>
    `${JSON.stringify({ label: Number(label), name, x: [...x] })}\n`;
  writeFileSync(lines, rows.map(lineOf).join(""));

  async function* theirLines() {
    for await (const line of createInterface(createReadStream(lines)))
      yield theirEncode(JSON.parse(line));
  }
  async function write() {
    const writer = createRecordWriter(out);
    for (const record of records) await writer.write(record);
    return writer.close().then(() => size);
  }
  async function theirWrite() {
    const stream = createWriteStream(out);
    for (const record of records) stream.write(frame(record));
    return finished(stream.end()).then(() => size);
  }
  async function theirInfer() {
    const lengths = new Map();
    for await (const record of unframe(createReadStream(path))) {
      for (const [name, feature] of Object.entries(Example.decode(record).features.feature)) {
        lengths.set(name, Math.max(lengths.get(name) ?? 0, feature[feature.kind].value.length));
      }
    }
    return size;
  }
  const calls = {
    readRecords: [() => countOf(readRecords(path)), () => countOf(unframe(createReadStream(path)))],
    createRecordWriter: [write, theirWrite],
    readJsonLines: [() => countOf(ours.readJsonLines(lines)), () => countOf(theirLines())],
    inferFeatures: [
      () => ours.inferFeatures(path, { sample: Infinity }).then(() => size),
      theirInfer,
    ],
  };
  const results = [];
  for (const [name, tasks] of Object.entries(calls)) {
    const times = [];
    for (const task of tasks) times.push(await timeReading(size, size > 1000 ? 3 : 40, task));
    results.push([name, duration(times[0]), speedup(times[1], times[0])]);
  }
  return results;
}

async function asynchronousCalls() {
  const folder = mkdtempSync(join(tmpdir(), "tensorproto-"));
  const bySize = [];
  try {
    for (const size of SIZES) bySize.push(await callsOnFiles(folder, size));
  } finally {
    rmSync(folder, { recursive: true });
  }
  const header = SIZES.flatMap((size) => [size.toLocaleString("en"), "Against it"]);
  const rows = bySize[0].map(([name], i) => [
    name,
    ...bySize.flatMap((results) => results[i].slice(1)),
  ]);
  return table("A file of so many small Examples", ["Call", ...header], rows);
}

console.log(synchronousCalls("One Example of a label, a name and so many floats", callsOnOne));
console.log(synchronousCalls("One SequenceExample of so many steps", callsOnSequence));
console.log(synchronousCalls("So many small Examples in memory", callsOnMany));
console.log(await asynchronousCalls());
