// Whole runs of the command beside their peers. `--only=NAME` runs one section.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { createGunzip, gzipSync } from "node:zlib";
import { inflate } from "pako";
import { encode, tensor } from "tensorproto";
import { encodeExamples } from "tensorproto/examples";
import { writeRecords, writeTensors } from "tensorproto/files";
import { tensorflowPython } from "../../tools/tensorflow.js";
import { Random } from "../support/random.js";
import { batchesOf, WORKLOADS } from "./examples/workloads.js";
import { duration, speedup, table } from "./measure.js";

const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
const ROUNDS = 9;
const { values: options } = parseArgs({ strict: false });
const random = new Random(1);
const folder = mkdtempSync(join(tmpdir(), "tensorproto-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

function save(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** The best time of each process, given as its arguments and its exit status. They take turns. */
function timeProcesses(processes, rounds = ROUNDS) {
  const best = processes.map(() => Infinity);
  for (let round = 0; round < rounds; round++) {
    processes.forEach(([args, expected = 0], i) => {
      const start = performance.now();
      const { status, stderr } = spawnSync(process.execPath, args, { cwd: import.meta.dirname });
      best[i] = Math.min(best[i], performance.now() - start);
      if (status !== expected) throw new Error(`${args.join(" ")} failed: ${stderr}`);
    });
  }
  return best;
}

/** What a job takes on large files beyond what it takes on tiny ones. */
function timeBeyondStart(argsOf, large, tiny, status) {
  const [whole, start] = timeProcesses([large, tiny].map((files) => [argsOf(...files), status]));
  return whole - start;
}

async function saveModels(name, count, length) {
  const before = new Float32Array(length).map(() => random.float() - 0.5);
  const paths = [];
  for (const data of [before, before.map((value) => value * 1.001)]) {
    paths.push(join(folder, `${name}-${paths.length}.safetensors`));
    const weights = Array.from({ length: count }, (_, i) => [`layer_${i}/kernel`, tensor(data)]);
    await writeTensors(paths.at(-1), weights);
  }
  return paths;
}

async function models() {
  const [large, tiny] = [await saveModels("large", 120, 1 << 20), await saveModels("tiny", 1, 4)];
  const script = fileURLToPath(new URL("jobs/time_numpy.py", import.meta.url));
  const numpy = JSON.parse(execFileSync(tensorflowPython(), [script, ...large]));
  const rows = [
    ["`check`", (a) => [MAIN, "check", a], 0, numpy.check],
    ["`ls --stats`", (a) => [MAIN, "ls", a, "--stats"], 0, numpy.stats],
    ["`diff`", (a, b) => [MAIN, "diff", a, b], 1, numpy.diff],
  ].map(([job, argsOf, status, theirs]) => {
    const ours = timeBeyondStart(argsOf, large, tiny, status);
    return [job, duration(ours), duration(theirs), speedup(theirs, ours)];
  });
  return table("A safetensors model of 500 MB", ["Job", "Time", "NumPy", "vs NumPy"], rows);
}

function dataSet(count) {
  const [workload] = WORKLOADS;
  const batches = batchesOf({ ...workload, records: count });
  return writeRecords([...batches].flatMap((batch) => encodeExamples(batch)));
}

function examples() {
  const [large, tiny] = [500_000, 1].map((count) => [save(`${count}.tfrecord`, dataSet(count))]);
  const reading = `import { readExamples } from "tensorproto/examples";
    for await (const batch of readExamples(process.argv[1]));`;
  const theirs = timeBeyondStart(
    (path) => ["--input-type=module", "-e", reading, path],
    large,
    tiny,
  );
  const rows = [["check"], ["diff"], ["records", "--count"]].map((words) => {
    const operandsOf = (path) => (words[0] === "diff" ? [path, path] : [path]);
    const ours = timeBeyondStart((path) => [MAIN, ...words, ...operandsOf(path)], large, tiny);
    return [`\`${words.join(" ")}\``, duration(ours), duration(theirs), speedup(theirs, ours)];
  });
  return table("500,000 small Examples", ["Job", "Time", "`readExamples`", "Ratio"], rows);
}

function start() {
  const small = save("small.pb", encode(tensor([1, 2, 3])));
  const [node, ...others] = timeProcesses(
    [[[save("empty.js", "")]], [[MAIN, "--version"]], [[MAIN, "show", small]]],
    3 * ROUNDS,
  );
  const rows = ["`--version`", "`show` of a small tensor"].map((job, i) => [
    job,
    duration(others[i]),
    duration(node),
    duration(Math.max(0, others[i] - node)),
  ]);
  return table("Starting", ["Job", "Time", "An empty script", "More"], rows);
}

async function inflaters() {
  const stored = readFileSync(save("set.gz", gzipSync(dataSet(500_000))));
  const drain = async (stream) => {
    let size = 0;
    for await (const { length } of stream) size += length;
    return size;
  };
  const contestants = {
    "Node's zlib": () => drain(createGunzip({ chunkSize: 1 << 20 }).end(stored)),
    "`DecompressionStream`": () =>
      drain(new Blob([stored]).stream().pipeThrough(new DecompressionStream("gzip"))),
    pako: () => inflate(stored).length,
  };
  const rows = [];
  for (const [name, task] of Object.entries(contestants)) {
    let best = Infinity;
    for (let round = 0; round < ROUNDS; round++) {
      const began = performance.now();
      await task();
      best = Math.min(best, performance.now() - began);
    }
    rows.push([name, best]);
  }
  const cells = rows.map(([name, ms]) => [name, duration(ms), speedup(rows.at(-1)[1], ms)]);
  return table("Inflating those Examples", ["Inflater", "Time", "vs pako"], cells);
}

for (const [name, section] of Object.entries({ models, examples, start, inflaters })) {
  if ((options.only ?? name) === name) console.log(await section());
}
