// The other jobs on data sets: JSON lines beside a Python loop, and describeExamples beside reading
// the same records.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describeExamples } from "tensorproto/examples";
import { createRecordWriter } from "tensorproto/files";
import { root } from "../../tools/run.js";
import { tensorflowPython } from "../../tools/tensorflow.js";
import { readWithUs, timeReading } from "./examples/contest.js";
import { recordsOf, WORKLOADS } from "./examples/workloads.js";
import { duration, speedup, table } from "./measure.js";

const folder = mkdtempSync(join(tmpdir(), "tensorproto-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const labelOf = ({ records, name }) => `${records.toLocaleString("en")} of ${name}`;

const convert = (...args) =>
  execFileSync(process.execPath, [join(root, "dist/cli/main.js"), "convert", ...args]);

async function write(path, records) {
  const writer = createRecordWriter(path);
  for (const record of records) await writer.write(record);
  await writer.close();
}

const sets = WORKLOADS.map((workload, index) => ({
  ...workload,
  path: join(folder, String(index)),
}));
const textSets = sets.filter(({ isIncompressible }) => !isIncompressible);
for (const set of sets) await write(set.path, recordsOf(set));
for (const { path } of textSets) convert(path, `${path}.jsonl`, "--flat");

const script = join(import.meta.dirname, "examples/time_lines.py");
const lines = textSets.map(({ path }) => `${path}.jsonl`);
const theirs = JSON.parse(execFileSync(tensorflowPython(), [script, ...lines], { stdio: "pipe" }));
const rowOf = (set, ours, other) => [
  labelOf(set),
  duration(ours),
  duration(other),
  speedup(other, ours),
];

/** The best milliseconds of the command. */
function timeConverting(path) {
  const times = [0, 1, 2].map(() => {
    const start = performance.now();
    convert(path, `${path}.tfrecord`);
    return performance.now() - start;
  });
  return Math.min(...times);
}

const oneLine = join(folder, "one.jsonl");
writeFileSync(oneLine, '{"x":1}');
const startUp = timeConverting(oneLine);
const lineRows = textSets.map((set, i) => {
  const ours = timeConverting(`${set.path}.jsonl`);
  return [...rowOf(set, ours, theirs[i]), speedup(theirs[i], ours - startUp)];
});
console.log(
  table(
    "From JSON lines to a TFRecord file, by wall time, with our start-up and without Python's",
    ["Lines", "convert", "A Python loop", "Against it", "Without our start-up"],
    lineRows,
  ),
);

const describeRows = [];
for (const set of sets) {
  const { path, records, features } = set;
  const reading = await timeReading(records, 5, () => readWithUs(path, features));
  const describing = await timeReading(
    records,
    5,
    async () => (await describeExamples(path)).records,
  );
  describeRows.push([
    labelOf(set),
    duration(describing),
    duration(reading),
    speedup(describing, reading),
  ]);
}
console.log(
  table(
    "Describing a data set",
    ["Records", "describeExamples", "readExamples", "Times as long"],
    describeRows,
  ),
);
