// Large files: what is read, how fast, and in how much memory. `--gigabytes=N` sets their size.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { tensor } from "tensorproto";
import { writeRecords } from "tensorproto/files";
import { bundleBlock, example, table as tableOf } from "../files/formats.js";
import { field, packed } from "../support/bytes.js";
import { Random } from "../support/random.js";
import { duration, median, speedup, table } from "./measure.js";

const { values } = parseArgs({ options: { gigabytes: { type: "string" } }, strict: false });
const FULL = Number(values.gigabytes ?? 5) * 1e9;
const MIB = 1 << 20;
const folder = fs.mkdtempSync(join(tmpdir(), "tensorproto-bench-"));
const random = new Random(1);

function bytes(count) {
  const power = Math.max(0, Math.floor(Math.log10(count) / 3));
  return `${Number((count / 1000 ** power).toPrecision(3))} ${["B", "kB", "MB", "GB"][power]}`;
}

function run(...args) {
  const script = join(import.meta.dirname, "files/tasks.js");
  return JSON.parse(execFileSync(process.execPath, [script, ...args]));
}

/** Fills a file with copies of `piece`, and gives its size. */
function writeRepeated(path, piece, size) {
  const descriptor = fs.openSync(path, "w");
  const copies = Math.ceil(size / piece.length);
  for (let i = 0; i < copies; i++) fs.writeFileSync(descriptor, piece);
  fs.fsyncSync(descriptor);
  fs.closeSync(descriptor);
  return copies * piece.length;
}

function recordRow(label, piece, target) {
  const path = join(folder, "records");
  const size = writeRepeated(path, piece, target);
  const rounds = [1, 2, 3].map(() => [run("justRead", path), run("list", path)]);
  const [bare, ours] = [0, 1].map((i) => median(rounds.map((round) => round[i].ms)));
  const peak = Math.max(...rounds.map(([, listed]) => listed.peak));
  const read = run("readAll", path);
  fs.rmSync(path);
  const cells = [rounds[0][1].entries, duration(ours), `${bytes((size / ours) * 1e3)}/s`];
  return [label, bytes(size), ...cells, speedup(bare, ours), bytes(peak), duration(read.ms)];
}

function benchRecords() {
  const large = (size) => writeRecords([random.tensor("float32", [size / 4])]);
  const small = writeRecords(
    Array.from({ length: 10_000 }, (_, i) =>
      example({ id: field(3, packed(1, [i])), values: field(2, field(1, random.bytes(64))) }),
    ),
  );
  const noise = tensor(new Uint8Array(4 * MIB).map(() => random.below(16)));
  const kinds = [
    ["4 MiB tensors", large(4 * MIB), [FULL / 10, FULL]],
    ["64 MiB tensors", large(64 * MIB), [FULL / 10]],
    ["64 KiB tensors", large(MIB / 16), [FULL / 10]],
    ["100-byte Examples", small, [FULL / 500, FULL / 50]],
    ["4 MiB tensors, gzip", gzipSync(writeRecords([noise])), [FULL / 500, FULL / 50]],
  ];
  const rows = kinds.flatMap(([label, piece, sizes]) =>
    sizes.map((s) => recordRow(label, piece, s)),
  );
  const header = ["Records", "File", "Entries", "Listing", "Rate", "Speed of just reading"];
  const title = "TFRecord, with every checksum checked";
  return table(title, [...header, "Peak memory", "Listing and reading all"], rows);
}

/** The shard is a sparse file: only its size matters, as slices have no checksum. */
function checkpointRow(target) {
  const [shape, size] = [[1000, 1250], 5e6];
  const variables = Array.from({ length: Math.ceil(target / size) }, (_, i) => {
    const name = `layer_${String(i).padStart(6, "0")}/kernel`;
    return { name, dtype: 1, shape, offset: i * size, size };
  });
  const home = fs.mkdtempSync(join(folder, "checkpoint-"));
  fs.writeFileSync(join(home, "model.index"), tableOf(bundleBlock(variables)));
  const shard = join(home, "model.data-00000-of-00001");
  fs.writeFileSync(shard, "");
  fs.truncateSync(shard, variables.length * size);
  const listed = run("listCounted", home);
  const slices = ["500,10:-", "-:7,2"].map((slice) => {
    const { shards, wanted } = run("readSlice", home, variables.at(-1).name, slice);
    return `${bytes(shards)} for ${bytes(wanted)}`;
  });
  const cells = [
    duration(listed.ms),
    bytes(listed.index),
    bytes(listed.shards),
    bytes(listed.peak),
  ];
  return [bytes(variables.length * size), listed.entries, ...cells, ...slices];
}

function benchCheckpoints() {
  const header = ["Checkpoint", "Variables", "Listing", "Read of the index", "Read of the shard"];
  return table(
    "Checkpoint V2",
    [...header, "Peak memory", "Read for 10 rows", "Read for 2 columns"],
    [FULL / 10, FULL, FULL * 10].map(checkpointRow),
  );
}

try {
  console.log(benchCheckpoints());
  console.log(benchRecords());
} finally {
  fs.rmSync(folder, { recursive: true, force: true });
}
