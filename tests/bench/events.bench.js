// From a log folder to series of scalars, beside TensorBoard's two loaders.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readScalars } from "tensorproto/events";
import { tensorflowPython } from "../../tools/tensorflow.js";
import { timeReading } from "./examples/contest.js";
import { duration, speedup, table } from "./measure.js";

const POINTS = 500_000;
const LOGS = { tensors: "tensors, as from Keras", simple: "`simple_value`, as from PyTorch" };

const folder = mkdtempSync(join(tmpdir(), "tensorproto-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const script = join(import.meta.dirname, "events/time_tensorboard.py");
const theirs = JSON.parse(
  execFileSync(tensorflowPython(), [script, folder, POINTS], { stdio: "pipe" }),
);

const rows = [];
for (const [kind, label] of Object.entries(LOGS)) {
  const ours = await timeReading(POINTS, 5, async () => {
    const series = await readScalars(join(folder, kind));
    return series.reduce((count, { steps }) => count + steps.length, 0);
  });
  const { rust, python } = theirs[kind];
  rows.push([label, ...[ours, rust, python].map(duration), speedup(rust, ours)]);
}
const header = [
  "Stored as",
  "readScalars",
  "Rust data server",
  "Python accumulator",
  "Against Rust",
];
console.log(table(`${POINTS.toLocaleString("en")} scalars of 10 tags in one run`, header, rows));
