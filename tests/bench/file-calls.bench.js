// Each public function that is asynchronous, beside the lines that it replaces. A size is a number of
// records, of points in a log, or of floats.
import * as fs from "node:fs";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { finished } from "node:stream/promises";
import * as events from "tensorproto/events";
import * as examples from "tensorproto/examples";
import * as files from "tensorproto/files";
import * as serving from "tensorproto/serving";
import { root } from "../../tools/run.js";
import { loadRoot } from "../support/proto-loader.js";
import { bytesOf, shapeOf, vectorOf } from "./calls/inputs.js";
import { messageOf, range, rowOf } from "./examples/messages.js";
import { frame, unframe } from "./examples/plain-records.js";
import { duration, speedup, table } from "./measure.js";

const SIZES = [10, 1000, 100_003];
const MS_EACH = 250;

const schema = loadRoot(["example", "event", "serving/predict"]);
const [Example, SequenceExample, Event, Request, Response] = [
  "Example",
  "SequenceExample",
  "Event",
  "serving.PredictRequest",
  "serving.PredictResponse",
].map((name) => schema.lookupType(`tensorflow.${name}`));
const folder = fs.mkdtempSync(join(tmpdir(), "tensorproto-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));
const out = join(folder, "out");

function save(name, content) {
  fs.writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** Goes through a sequence, until `most` of its items have come. */
async function drain(items, most = Infinity, sizeOf = () => 1) {
  let count = 0;
  for await (const item of items) if ((count += sizeOf(item)) >= most) break;
  return count;
}

async function* messagesIn(path, Type) {
  for await (const record of unframe(fs.createReadStream(path))) yield Type.decode(record);
}

function writeFramed(records) {
  const stream = fs.createWriteStream(out);
  for (const record of records) stream.write(frame(record));
  return finished(stream.end());
}

function dataSetCalls(size) {
  const encode = (row) => Example.encode(messageOf(row)).finish();
  const rows = range(size).map((i) => rowOf(8, i));
  const records = rows.map(encode);
  const path = save("in.tfrecord", files.writeRecords(records));
  const lineOf = ({ label, name, x }) =>
    `${JSON.stringify({ label: Number(label), name, x: [...x] })}\n`;
  const lines = save("in.jsonl", rows.map(lineOf).join(""));
  const sequenceOf = ({ x }) => examples.encodeSequenceExample({ featureLists: { x: [x, x] } });
  const sequences = save("sequences.tfrecord", files.writeRecords(rows.map(sequenceOf)));

  async function* encodeLines() {
    for await (const line of createInterface(fs.createReadStream(lines)))
      yield encode(JSON.parse(line));
  }
  async function write() {
    const writer = files.createRecordWriter(out);
    for (const record of records) await writer.write(record);
    await writer.close();
  }
  const all = { sample: Infinity };
  return [
    [
      "`readRecords`",
      "framing by hand",
      () => drain(files.readRecords(path)),
      () => drain(unframe(fs.createReadStream(path))),
    ],
    ["`createRecordWriter`", "framing by hand", write, () => writeFramed(records)],
    [
      "`readJsonLines`",
      "`readline` and protobufjs",
      () => drain(examples.readJsonLines(lines)),
      () => drain(encodeLines()),
    ],
    [
      "`inferFeatures`",
      "protobufjs",
      () => examples.inferFeatures(path, all),
      () => drain(messagesIn(path, Example)),
    ],
    [
      "`inferSequenceFeatures`",
      "protobufjs",
      () => examples.inferSequenceFeatures(sequences, all),
      () => drain(messagesIn(sequences, SequenceExample)),
    ],
  ];
}

async function logCalls(size) {
  async function write(logs) {
    fs.rmSync(logs, { recursive: true, force: true });
    const writer = events.createSummaryWriter(logs);
    writer.hparams({ rate: 0.01 });
    for (let step = 0; step < size; step++) writer.scalar("loss", 1 / (step + 1), step);
    await writer.close();
    return writer.path;
  }
  const eventOf = (step) =>
    Event.encode({
      wallTime: Date.now() / 1000,
      step,
      summary: { value: [{ tag: "loss", simpleValue: 1 / (step + 1) }] },
    }).finish();
  const logs = join(folder, "logs");
  const path = await write(logs);
  const read = () => drain(messagesIn(path, Event));
  return [
    [
      "`createSummaryWriter`",
      "protobufjs and framing by hand",
      () => write(join(folder, "written")),
      () => writeFramed(range(size).map(eventOf)),
    ],
    ["`readHparams`", "protobufjs", () => events.readHparams(logs), read],
    [
      "`followScalars`",
      "protobufjs",
      () => drain(events.followScalars(logs), size, ({ steps }) => steps.length),
      read,
    ],
    ["`followEvents`", "protobufjs", () => drain(events.followEvents(logs), size), read],
  ];
}

async function modelCalls(size) {
  const weight = vectorOf(size);
  const path = join(folder, "model.safetensors");
  const target = `${out}.safetensors`;
  await files.writeTensors(path, { weight });
  const read = async () => {
    const bytes = await readFile(path);
    const start = 8 + bytes.readUInt32LE(0);
    return [
      JSON.parse(bytes.toString("utf8", 8, start)),
      new Float32Array(new Uint8Array(bytes.subarray(start)).buffer),
    ];
  };
  const head = fs.readFileSync(path).subarray(0, -weight.data.byteLength);
  const write = () => writeFile(target, [head, bytesOf(weight.data)]);
  async function readOurs() {
    const file = await files.open(path);
    await (await file.get("weight")).read();
    await file.close();
  }
  return [
    ["`open` and `read` of safetensors", "`readFile`", readOurs, read],
    ["`writeTensors`", "`writeFile`", () => files.writeTensors(target, { weight }), write],
    [
      "`updateWeights`",
      "`readFile` and `writeFile`",
      () => files.updateWeights(path, target, { weight }),
      () => read().then(write),
    ],
    [
      "`exportTensor` as JSON",
      "`JSON.stringify`",
      () => files.exportTensor(weight, "json"),
      () => JSON.stringify(Array.from(weight.data)),
    ],
  ];
}

/** The server is a function that answers at once, so that only the client is timed. */
function clientCalls(size) {
  const x = vectorOf(size);
  const text = JSON.stringify({ outputs: Array.from(x.data) });
  const fetch = () => Promise.resolve(new globalThis.Response(text));
  const rest = serving.createRestClient({ url: "http://localhost:8501", model: "m", fetch });
  const post = async () => {
    const response = await fetch("", { body: JSON.stringify({ inputs: Array.from(x.data) }) });
    return new Float64Array((await response.json()).outputs);
  };
  const answer = Buffer.from(
    serving.encodePredictResponse({ outputs: { y: x } }, { storage: "fields" }),
  );
  const channel = { makeUnaryRequest: (...parameters) => parameters.at(-1)(null, answer) };
  const grpc = serving.createGrpcClient(channel);
  const call = () => {
    const tensor = { dtype: 1, tensorShape: shapeOf(size), tensorContent: bytesOf(x.data) };
    Request.encode({ modelSpec: { name: "m" }, inputs: { x: tensor } }).finish();
    return new Float32Array(Response.decode(answer).outputs.y.floatVal);
  };
  return [
    ["`createRestClient`'s `predict`", "`fetch` and JSON", () => rest.predict({ inputs: x }), post],
    [
      "`createGrpcClient`'s `predict`",
      "protobufjs",
      () => grpc.predict({ model: "m", inputs: { x } }),
      call,
    ],
  ];
}

/** These have one size each, that of a small model or data set. Nothing plain does their whole job. */
async function fixtureCalls(size) {
  if (size !== SIZES[0]) return [];
  const [model, dataSet] = ["keras3/classifier.keras", "tfds/kinds"].map((name) =>
    join(root, "tests/fixtures", name),
  );
  const info = (await readdir(dataSet, { recursive: true })).find((name) =>
    name.endsWith("dataset_info.json"),
  );
  const entries = [];
  for await (const entry of await files.open(model)) entries.push(entry);
  const weights = files.weightsOf(entries);
  const byName = () => new Map(entries.map((entry) => [entry.name, entry]));
  return [
    [
      "`readDataSetInfo`",
      "`readFile` and `JSON.parse`",
      () => examples.readDataSetInfo(dataSet),
      async () => JSON.parse(await readFile(join(dataSet, info))),
    ],
    [
      "`groupFiles`",
      "`readdir`",
      () => files.groupFiles(dataSet),
      () => readdir(dataSet, { recursive: true }),
    ],
    [
      "`toTfjsModel`",
      "`readFile`",
      () => files.toTfjsModel(model, { onWarning() {} }),
      () => readFile(model),
    ],
    ["`weightsOf`", "a `Map` by name", () => files.weightsOf(entries), byName],
    ["`pairWeights`", "a `Map` by name", () => files.pairWeights(weights, weights), byName],
  ];
}

/** The best milliseconds of at least three calls. */
async function time(task) {
  const times = [];
  for (const end = performance.now() + MS_EACH; times.length < 3 || performance.now() < end;) {
    const start = performance.now();
    await task();
    times.push(performance.now() - start);
  }
  return times.reduce((best, ms) => Math.min(best, ms));
}

const rows = new Map();
for (const callsOf of [dataSetCalls, logCalls, modelCalls, clientCalls, fixtureCalls]) {
  for (const [column, size] of SIZES.entries()) {
    for (const [name, beside, ours, plain] of await callsOf(size)) {
      if (!rows.has(name)) rows.set(name, [name, beside, ...SIZES.map(() => "")]);
      const ms = await time(ours);
      rows.get(name)[2 + column] = `${speedup(await time(plain), ms)} (${duration(ms)})`;
    }
  }
}
const header = ["Call", "Beside", ...SIZES.map((size) => size.toLocaleString("en"))];
console.log(
  table(`Times as fast as plain code, and our time, in Node ${process.version}`, header, [
    ...rows.values(),
  ]),
);
