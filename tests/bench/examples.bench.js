// From TFRecord files to batches of columns, beside tf.data, protobufjs and tfrecord-stream.
import { execFileSync } from "node:child_process";
import { createReadStream, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { build } from "esbuild";
import protobuf from "protobufjs";
import { encodeSequenceExample, readSequenceExamples } from "tensorproto/examples";
import { createRecordWriter } from "tensorproto/files";
import tfrecord from "tfrecord-stream";
import { installChromium } from "../../tools/chromium.js";
import { root } from "../../tools/run.js";
import { tensorflowPython } from "../../tools/tensorflow.js";
import { launchChromium } from "../support/browser.js";
import { Random } from "../support/random.js";
import { serveFolder } from "../support/static-server.js";
import * as contest from "./examples/contest.js";
import { recordsOf, SEQUENCES, WORKLOADS } from "./examples/workloads.js";
import { duration, processorTime, speedup, table } from "./measure.js";

const folder = mkdtempSync(join(tmpdir(), "tensorproto-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const schema = protobuf.loadSync(join(root, "proto/tensorflow/example.proto")).toJSON();
const Example = contest.exampleType(schema);
const helper = (name) => join(import.meta.dirname, "examples", name);

const cases = [];
for (const extension of ["", ".gz"]) {
  for (const [index, workload] of WORKLOADS.entries()) {
    if (extension && workload.isIncompressible) continue;
    const path = join(folder, `${index}.tfrecord${extension}`);
    const writer = createRecordWriter(path);
    for (const record of recordsOf(workload)) await writer.write(record);
    await writer.close();
    const label = `${workload.records.toLocaleString("en")} of ${workload.name}`;
    cases.push({ ...workload, index, path, label: extension ? `${label}, gzip` : label });
    if (!workload.isIncompressible) continue;
    cases.push({ ...workload, index, path, label: `${label}, \`copy: false\``, copy: false });
  }
}

async function readWithTfrecordStream(path, features) {
  const reader = await tfrecord.Reader.createFromStream(createReadStream(path));
  const gather = contest.gatherer(features);
  for (let message; (message = await reader.readExample());) gather(message);
  return gather.count;
}

async function sequenceCase() {
  const { name, records, context, featureLists } = SEQUENCES;
  const path = join(folder, "sequences.tfrecord");
  const [writer, random] = [createRecordWriter(path), new Random(1)];
  for (let i = 0; i < records; i++) {
    await writer.write(encodeSequenceExample(SEQUENCES.example(random)));
  }
  await writer.close();
  const label = `${records.toLocaleString("en")} SequenceExamples of ${name}`;
  return { label, path, records, features: context, featureLists };
}

async function readSequences({ path, features, featureLists }) {
  let count = 0;
  for await (const { size } of readSequenceExamples(path, { context: features, featureLists })) {
    count += size;
  }
  return count;
}

/** We are timed in this process, after the peers have filled its heap, as a user's program would. */
async function inNode() {
  const rows = [];
  for (const each of [...cases, await sequenceCase()]) {
    const { label, path, records, features, featureLists, copy } = each;
    const options = { input: JSON.stringify(each), stdio: "pipe" };
    const theirs = JSON.parse(
      execFileSync(tensorflowPython(), [helper("time_tf_data.py")], options),
    );
    const time = (runs, task, now) => contest.timeReading(records, runs, task, now);
    const peers =
      path.endsWith(".gz") || copy === false || featureLists
        ? [undefined, undefined]
        : [
            await time(2, () => contest.readWithProtobufjs(Example, readFileSync(path), features)),
            await time(1, () => readWithTfrecordStream(path, features)),
          ];
    const read = () =>
      featureLists ? readSequences(each) : contest.readWithUs(path, features, copy);
    const ours = { wall: await time(12, read), processor: await time(12, read, processorTime) };
    const beside = (clock) => [
      duration(ours[clock]),
      duration(theirs[clock]),
      speedup(theirs[clock], ours[clock]),
    ];
    rows.push([label, ...beside("wall"), ...beside("processor"), ...peers.map(duration)]);
  }
  const header = ["Wall time", "Processor time"].flatMap((name) => [name, "tf.data", "Against it"]);
  return table(
    `From a file to batches, Node ${process.versions.node}`,
    ["Records", ...header, "protobufjs", "tfrecord-stream"],
    rows,
  );
}

function codecs() {
  const rows = WORKLOADS.map((workload) => {
    const { encode, theirEncode, decode, view, theirDecode } = contest.raceCodecs(
      Example,
      workload,
    );
    const cells = (ours, theirs) => [duration(ours), duration(theirs), speedup(theirs, ours)];
    return [
      workload.name,
      ...cells(encode, theirEncode),
      ...cells(decode, theirDecode),
      duration(view),
    ];
  });
  const header = ["encodeExamples", "decodeExample"].flatMap((name) => [
    name,
    "protobufjs",
    "Against it",
  ]);
  return table("A thousand records in memory", ["Records", ...header, "With `copy: false`"], rows);
}

function memory() {
  const rows = [cases[1], cases[3]].map(({ name, path, index }) => {
    const printed = execFileSync(process.execPath, [helper("peak-memory.js"), path, index]);
    const { batchSize, megabytes } = JSON.parse(printed);
    return [name, batchSize, `${megabytes} MB`];
  });
  return table("Memory over a set of 5 GB", ["Records", "Batch size", "Peak of the process"], rows);
}

async function inChromium() {
  installChromium();
  await build({
    entryPoints: [helper("contest.js")],
    bundle: true,
    globalName: "contest",
    outfile: join(folder, "contest.js"),
    // The modules name import.meta but never need it, as their WebAssembly is inside them.
    logOverride: { "empty-import-meta": "silent" },
  });
  writeFileSync(join(folder, "index.html"), '<script src="contest.js"></script>');
  const { server, url } = await serveFolder(folder);
  const browser = await launchChromium();
  const rows = [];
  for (const { label, path, index } of cases.filter(({ copy }) => copy !== false)) {
    const page = await browser.newPage();
    await page.goto(`${url}/index.html`);
    const { ours, protobufjs } = await page.evaluate(
      (args) => globalThis.contest.timeInBrowser(...args),
      [basename(path), index, schema],
    );
    rows.push([label, duration(ours), duration(protobufjs), speedup(protobufjs, ours)]);
    await page.close();
  }
  const title = `From bytes to batches, Chromium ${browser.version()}`;
  await Promise.all([browser.close(), server.close()]);
  return table(title, ["Records", "readExamples", "protobufjs", "Against it"], rows);
}

console.log(await inNode());
console.log(codecs());
console.log(memory());
console.log(await inChromium());
