// Jobs whose cost could grow faster than their size: each at one size and at ten times that, and
// the larger beside TensorFlow.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { encode, tensor } from "tensorproto";
import { open, writeRecords } from "tensorproto/files";
import { root } from "../../tools/run.js";
import { tensorflowPython } from "../../tools/tensorflow.js";
import { bytesOf, concat, field, utf8, varintField } from "../support/bytes.js";

const SIZES = [1000, 10_000];
const TAGS = ["a", "b", "c", "d"];
const RUNS = 3;

const folder = mkdtempSync(join(tmpdir(), "tensorproto-scaling-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const script = join(import.meta.dirname, "scaling.py");
const theirs = JSON.parse(
  execFileSync(tensorflowPython(), [script, folder, ...SIZES], {
    stdio: ["ignore", "pipe", "ignore"],
  }),
);

function event(tag, step) {
  const values = Float32Array.from({ length: 200 }, (_, i) => Math.sin(step * 200 + i));
  const value = field(1, field(1, utf8(tag)), field(8, encode(tensor(values))));
  return concat(
    Uint8Array.of(9),
    bytesOf(Float64Array.of(1)),
    varintField(2, step),
    field(5, value),
  );
}

for (const size of SIZES) {
  const steps = [...Array(size).keys()];
  const orders = {
    "by-step": steps.flatMap((step) => TAGS.map((tag) => event(tag, step))),
    "by-tag": TAGS.flatMap((tag) => steps.toReversed().map((step) => event(tag, step))),
  };
  for (const [order, events] of Object.entries(orders)) {
    writeFileSync(join(folder, `${order}${size}.gz`), gzipSync(writeRecords(events), { level: 1 }));
  }
}

const read = async (name, options) =>
  (await (await open(join(folder, name))).get("v")).read(options);

const JOBS = {
  slices: [
    "A variable in 10,000 slices",
    async (size) => assert.equal((await read(`slices${size}`)).data.at(-1), size - 1),
  ],
  keys: [
    "A V1 checkpoint of 10,000 keys",
    async (size) => {
      let count = 0;
      for await (const entry of await open(join(folder, `keys${size}`)))
        count += (await entry.read()).shape[0];
      assert.equal(count, 4 * size);
    },
  ],
  column: [
    "One column of 50,000 × 512",
    async (size) =>
      assert.deepEqual((await read(`column${size}`, { slice: "[:, 7]" })).shape, [5 * size]),
  ],
  get: [
    "`get(name, { step })` for 10,000 steps of a gzipped log",
    async (size) => {
      const log = await open(join(folder, `by-step${size}.gz`));
      for (let step = 0; step < size; step++) await (await log.get("c", { step })).read();
    },
  ],
  diff: [
    "`diff` of two gzipped 33 MB logs in different order",
    (size) => {
      const logs = ["by-step", "by-tag"].map((order) => join(folder, `${order}${size}.gz`));
      execFileSync(process.execPath, [join(root, "dist/cli/main.js"), "diff", ...logs]);
    },
  ],
};

async function best(job, size) {
  let least = Infinity;
  for (let i = 0; i < RUNS; i++) {
    const start = performance.now();
    await job(size);
    least = Math.min(least, performance.now() - start);
  }
  return least;
}

console.log(
  "| Job | A tenth of it | All of it | Growth | TensorFlow |\n| --- | --- | --- | --- | --- |",
);
for (const [key, [title, job]] of Object.entries(JOBS)) {
  const [small, large] = [await best(job, SIZES[0]), await best(job, SIZES[1])];
  const peer = key in theirs ? `${theirs[key].toFixed(0)} ms` : "";
  console.log(
    `| ${title} | ${small.toFixed(0)} ms | ${large.toFixed(0)} ms | ${(large / small).toFixed(1)}× | ${peer} |`,
  );
}
