// From a TFRecord file to batches of decoded pictures, beside tf.data with one thread for its
// operations, by wall time.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readExamples } from "tensorproto/examples";
import { decodeImage } from "tensorproto/images";
import { tensorflowPython } from "../../tools/tensorflow.js";
import { duration, speedup, table } from "./measure.js";

const CASES = [
  { format: "png", side: 28, channels: 1, records: 20_000 },
  { format: "jpeg", side: 224, channels: 3, records: 1000 },
];
const RUNS = 12;

const folder = mkdtempSync(join(tmpdir(), "tensorproto-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

async function timeReading(path, { side, channels, records }) {
  const features = {
    image: { dtype: "uint8", shape: [side, side, channels], encoding: "image" },
    label: { dtype: "int64" },
  };
  const start = performance.now();
  let values = 0;
  for await (const { columns } of readExamples(path, { features, batchSize: 128, decodeImage })) {
    values += columns.image.data.length;
  }
  if (values !== records * side * side * channels) throw new Error(`found ${values} values`);
  return performance.now() - start;
}

const rows = [];
for (const each of CASES) {
  const { format, side, channels, records } = each;
  const path = join(folder, `${format}.tfrecord`);
  const script = join(import.meta.dirname, "pictures/time_tf_data.py");
  const args = [script, path, format, side, channels, records];
  const theirs = Number(execFileSync(tensorflowPython(), args, { stdio: "pipe" }));
  let ours = Infinity;
  for (let run = 0; run < RUNS; run++) ours = Math.min(ours, await timeReading(path, each));
  rows.push([
    `${side} × ${side} × ${channels} ${format.toUpperCase()}`,
    Math.round(statSync(path).size / records),
    ...[ours, theirs].map((ms) => duration(ms / records)),
    speedup(theirs, ours),
  ]);
}
const header = ["Picture", "Bytes a record", "readExamples", "tf.data", "Against tf.data"];
console.log(table(`Wall time for each picture, Node ${process.versions.node}`, header, rows));
