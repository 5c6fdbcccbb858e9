// What is timed, in Node and in a browser.
import protobuf from "protobufjs/light.js";
import { decodeExample, encodeExamples, parseExamples, readExamples } from "tensorproto/examples";
import { race } from "../measure.js";
import { batchesOf, WORKLOADS } from "./workloads.js";

const BATCH_SIZE = 1024;
const LISTS = { string: "bytesList", float32: "floatList", int64: "int64List" };

export const exampleType = (schema) => protobuf.Root.fromJSON(schema).lookupType("Example");

/** The best milliseconds of some runs of a task, which gives the number of records that it read. */
export async function timeReading(records, runs, task, now = () => performance.now()) {
  let best = Infinity;
  for (let run = 0; run < runs; run++) {
    const start = now();
    const count = await task();
    best = Math.min(best, now() - start);
    if (count !== records) throw new Error(`expected ${records} records, found ${count}`);
  }
  return best;
}

export async function readWithUs(source, features, copy = true) {
  let count = 0;
  for await (const { size } of readExamples(source, { features, copy })) count += size;
  return count;
}

/** Gathers decoded messages into plain arrays, which is less than a typed column costs. */
export function gatherer(features) {
  const lists = Object.entries(features).map(([name, { dtype }]) => [name, LISTS[dtype]]);
  let columns;
  const gather = (message) => {
    if (gather.count++ % BATCH_SIZE === 0) columns = lists.map(() => []);
    lists.forEach(([name, list], i) => columns[i].push(message.features.feature[name][list].value));
  };
  gather.count = 0;
  return gather;
}

/** It verifies no checksum, and its strings are views of the file. */
export function readWithProtobufjs(Example, bytes, features) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const gather = gatherer(features);
  for (let at = 0; at < bytes.length;) {
    const size = view.getUint32(at, true);
    gather(Example.decode(bytes.subarray(at + 12, at + 12 + size)));
    at += size + 16;
  }
  return gather.count;
}

/** Milliseconds for a thousand records. protobufjs starts from its own messages, ready made. */
export function raceCodecs(Example, workload) {
  const [made] = batchesOf(workload);
  const records = encodeExamples(made);
  const batch = parseExamples(records, workload.features);
  const messages = records.map((record) => Example.decode(record));
  return race(
    {
      encode: () => encodeExamples(batch),
      theirEncode: () => messages.map((message) => Example.encode(message).finish()),
      decode: () => records.map((record) => decodeExample(record)),
      view: () => records.map((record) => decodeExample(record, { copy: false })),
      theirDecode: () => records.map((record) => Example.decode(record)),
    },
    { rounds: 7, sampleMs: 30 },
  );
}

/** For a page. The file is in memory first. */
export async function timeInBrowser(url, index, schema) {
  const { records, features } = WORKLOADS[index];
  const bytes = new Uint8Array(await (await fetch(url)).arrayBuffer());
  const ours = await timeReading(records, 5, () => readWithUs(bytes, features));
  if (url.endsWith(".gz")) return { ours };
  const Example = exampleType(schema);
  const read = () => readWithProtobufjs(Example, bytes, features);
  return { ours, protobufjs: await timeReading(records, 2, read) };
}
