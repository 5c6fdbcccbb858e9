import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createRegistry } from "@bufbuild/protobuf";
import { encode, tensor, unpackVariant } from "tensorproto";
import { open, toNpy, writeRecords } from "tensorproto/files";
import { file_tensorflow_graph as graphFile } from "../../dist/messages/generated/tensorflow/graph_pb.js";
import { hashOf, list, readAll, scratchFolder } from "../files/support.js";
import { failsWith } from "../support/errors.js";
import { TENSORFLOW_DTYPES, Random } from "../support/random.js";

const folder = scratchFolder();
const theirs = (name) => join(folder, "theirs", name);
const summary = (one) => [one.dtype, one.shape, hashOf(one)];

const random = new Random(9);
const dtypes = TENSORFLOW_DTYPES.filter((dtype) => !/^(q|bfloat|float8)|int4/.test(dtype));
const arrays = [
  ...dtypes.flatMap((dtype) =>
    [[], [5], random.shape(), [12345, 2]].map((s) => random.tensor(dtype, s)),
  ),
  tensor([
    ["", "a\0b"],
    ["é", "longer"],
  ]),
];
const records = [new Uint8Array(0), random.bytes(3_000_001), ...arrays.map((one) => encode(one))];

mkdirSync(join(folder, "ours"));
arrays.forEach((one, i) => writeFileSync(join(folder, `ours/${i}.npy`), toNpy(one)));
writeFileSync(join(folder, "ours/records"), writeRecords(records));
const script = join(import.meta.dirname, "files.py");
const answer = JSON.parse(
  execFileSync(process.env.TENSORFLOW_PYTHON, [script, folder], { stdio: "pipe" }),
);

test("NumPy loads what toNpy writes, and would have written the same bytes", () => {
  arrays.forEach((one, i) => {
    assert.deepEqual(answer.arrays[`${i}.npy`], summary(one));
    assert.deepEqual(new Uint8Array(readFileSync(theirs(`${i}.npy`))), toNpy(one));
  });
});

test("TensorFlow reads what writeRecords writes", () => {
  const hashes = records.map((bytes) => createHash("sha256").update(bytes).digest("hex"));
  assert.deepEqual(answer.records, hashes);
});

for (const [name, expected] of Object.entries(answer.written)) {
  test(`a new ${name} file gives what was written to it`, async () => {
    const found = {};
    for (const entry of await list(theirs(name))) found[entry.name] = summary(await entry.read());
    assert.deepEqual(found, expected);
  });
}

test("a variant in a checkpoint", async () => {
  const [{ data }] = await readAll(theirs("variant"));
  assert.deepEqual(unpackVariant(data[0]).items, [tensor([1, 2]), tensor([3, 4])]);
});

test("a pickle is refused", async () => {
  await assert.rejects(open(theirs("pickle.npy")), failsWith("UNSUPPORTED", /pickle/));
});

test("a model in text format gives what the binary one gives", async () => {
  const contents = async (name) => {
    const reads = (await list(theirs(name))).map(async (entry) => [
      { ...entry },
      await entry.read(),
    ]);
    return [(await open(theirs(name))).metaGraphs, new Set(await Promise.all(reads))];
  };
  assert.deepEqual(await contents("text"), await contents("binary"));
});

test("every field of TensorFlow's graph messages is declared or skipped", () => {
  const registry = createRegistry(graphFile);
  for (const [typeName, numbers] of Object.entries(answer.fields)) {
    const { fields, proto } = registry.getMessage(typeName);
    for (const { name, number } of fields) assert.equal(numbers[name], number);
    const known = [...fields.map(({ name }) => name), ...proto.reservedName];
    assert.deepEqual(
      Object.keys(numbers).filter((name) => !known.includes(name)),
      [],
    );
  }
});
