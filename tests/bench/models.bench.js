// Converts a whole model, beside a plain copy of its file. `--gigabytes=N` sets its size.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { open, writeTensors } from "tensorproto/files";
import { Random } from "../support/random.js";
import { duration, speedup, table } from "./measure.js";

const ROUNDS = 3;
const options = { gigabytes: { type: "string" }, from: { type: "string" }, to: { type: "string" } };
const { values } = parseArgs({ options, strict: false });

/** Runs in a process of its own, so that its peak memory is its own. */
async function convert(from, to) {
  const start = performance.now();
  const entries = [];
  for await (const entry of await open(from)) entries.push([entry.name, entry]);
  await writeTensors(to, entries);
  return { ms: performance.now() - start, megabytes: process.resourceUsage().maxRSS / 1024 };
}

async function compare(folder) {
  const weight = new Random(1).tensor("float32", [2048, 2048]);
  const count = Math.ceil((Number(values.gigabytes ?? 2) * 1e9) / weight.data.byteLength);
  const weights = Array.from({ length: count }, (_, i) => [`layer_${i}/kernel`, weight]);
  const [checkpoint, single] = ["source.ckpt", "source.safetensors"].map((name) =>
    join(folder, name),
  );
  await writeTensors(checkpoint, weights);
  await writeTensors(single, weights);

  const inNewFolder = (task) => {
    const target = mkdtempSync(join(folder, "target-"));
    const result = task(target);
    rmSync(target, { recursive: true });
    return result;
  };
  const copy = (target) => {
    const start = performance.now();
    copyFileSync(single, join(target, "copy"));
    return performance.now() - start;
  };
  const rows = [
    ["Checkpoint to safetensors", checkpoint, "out.safetensors"],
    ["safetensors to safetensors", single, "out.safetensors"],
    ["safetensors to a checkpoint", single, "out.ckpt"],
    ["safetensors to TensorFlow.js", single, "model.json"],
    ["safetensors to `.npz`", single, "out.npz"],
  ].map(([job, from, name]) => {
    const run = (target) =>
      JSON.parse(
        execFileSync(process.execPath, [
          import.meta.filename,
          `--from=${from}`,
          `--to=${join(target, name)}`,
        ]),
      );
    const rounds = Array.from({ length: ROUNDS }, () => ({
      copied: inNewFolder(copy),
      ...inNewFolder(run),
    }));
    const [ms, copied, megabytes] = ["ms", "copied", "megabytes"].map((key) =>
      Math.min(...rounds.map((round) => round[key])),
    );
    return [
      job,
      duration(ms),
      duration(copied),
      speedup(copied, ms),
      `${Math.round(megabytes)} MB`,
    ];
  });
  const header = ["Job", "Time", "`copyFileSync`", "Speed beside the copy", "Peak memory"];
  return table(`Writing a model of ${count} tensors of 16 MiB, best of ${ROUNDS}`, header, rows);
}

if (values.from) {
  console.log(JSON.stringify(await convert(values.from, values.to)));
} else {
  const folder = mkdtempSync(join(tmpdir(), "tensorproto-bench-"));
  try {
    console.log(await compare(folder));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
