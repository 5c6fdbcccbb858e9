// Holds each file of a folder to the tensors and signatures that its manifest lists.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { decode, decodeTensorInfo, formatSlice, slice, toArray } from "tensorproto";
import { open } from "tensorproto/files";
import { messageFromJson, TensorInfoSchema, toBinary } from "tensorproto/messages";
import { hashOf } from "./support.js";

const OLD_SUMMARIES = ["histo", "image", "audio"];
const RENAMED = { float: "float32", double: "float64", half: "float16" };

function dtypeOf(name) {
  const lower = name.slice(3).toLowerCase();
  return RENAMED[lower] ?? lower;
}

export const keyOf = (row) =>
  JSON.stringify([
    ...[row.source, row.name ?? "", row.record, row.step, row.index],
    ...[row.function, row.metaGraph ?? row.meta_graph, row.signature],
  ]);

function signaturesOf(json = {}) {
  const mapValues = (object = {}, change) =>
    Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
  const infoOf = (info) =>
    decodeTensorInfo(toBinary(TensorInfoSchema, messageFromJson(TensorInfoSchema, info)));
  return mapValues(json, ({ inputs, outputs, methodName = "" }, name) => ({
    name,
    inputs: mapValues(inputs, infoOf),
    outputs: mapValues(outputs, infoOf),
    methodName,
  }));
}

async function checkTensor(entry, row) {
  const tensor = await entry.read();
  const expected = [dtypeOf(row.dtype), row.shape];
  assert.deepEqual([entry.dtype, entry.shape], expected, entry.name);
  assert.deepEqual([tensor.dtype, tensor.shape, hashOf(tensor)], [...expected, row.sha256]);
  if (row.plugin) assert.equal(entry.plugin, row.plugin);
  const stored = await entry.bytes();
  if (stored) assert.deepEqual(decode(stored), tensor);

  const parts = row.slices ?? [];
  assert.deepEqual((entry.slices ?? []).map(formatSlice).sort(), parts.map((p) => p.spec).sort());
  for (const { spec, sha256 } of parts) {
    assert.equal(hashOf(await entry.read({ slice: spec })), sha256);
  }
  if (row.shape.length > 0 && row.shape.every((size) => size > 0)) {
    const middle = row.shape.map((size) => ({ start: size >> 2, length: (size + 1) >> 1 }));
    assert.deepEqual(await entry.read({ slice: middle }), slice(tensor, middle));
  }
}

async function checkOldSummary(entry, { value, encoded_sha256: sha256 }) {
  const tensor = await entry.read();
  assert.deepEqual(tensor.shape, entry.shape);
  const hash = (bytes) => createHash("sha256").update(bytes).digest("hex");
  if (entry.source === "histo") {
    const buckets = toArray(tensor);
    assert.deepEqual([buckets[0][0], buckets.at(-1)[1]], [value.min, value.max]);
    const counts = buckets.map(([, , count]) => count);
    assert.deepEqual(counts.filter(Boolean), value.bucket.filter(Boolean));
    const first = value.bucket.findIndex(Boolean);
    const edges = buckets.slice(1).map(([left]) => left);
    assert.deepEqual(edges, value.bucketLimit.slice(first, first + edges.length));
  } else if (entry.source === "image") {
    const [width, height] = tensor.data.slice(0, 2).map((text) => Number(Buffer.from(text)));
    assert.deepEqual([width, height, hash(tensor.data[2])], [value.width, value.height, sha256]);
  } else {
    assert.deepEqual([hash(tensor.data[0]), tensor.data[1].length], [sha256, 0]);
  }
}

async function checkFile(path, expected) {
  if (expected.kind === "onnx-tensor") {
    return assert.equal((await open(path)).format, "onnx-tensor");
  }
  const file = await open(path);
  assert.equal(file.format, expected.kind);
  if (expected.compression) {
    assert.equal(file.compression ?? "none", expected.compression.toLowerCase());
  }
  const rows = [...(expected.tensors ?? []), ...(expected.other_values ?? [])];
  const entries = new Map();
  for await (const entry of file) {
    assert.equal(entry.error, undefined);
    if (entry.record >= expected.listed_records) continue;
    assert.ok(!entries.has(keyOf(entry)), keyOf(entry));
    entries.set(keyOf(entry), entry);
  }
  assert.deepEqual([...entries.keys()].sort(), rows.map(keyOf).sort());
  for (const row of rows) {
    const check = OLD_SUMMARIES.includes(row.source) ? checkOldSummary : checkTensor;
    await check(entries.get(keyOf(row)), row);
  }

  const metaGraphs = expected.signatures ? [expected] : (expected.meta_graphs ?? []);
  assert.deepEqual(
    file.metaGraphs,
    metaGraphs.map(({ tags = [], tensorflow_version: tensorflowVersion = "", signatures }) => ({
      tags,
      tensorflowVersion,
      signatures: signaturesOf(signatures),
    })),
  );
  const { name, version, signatureName } = expected.model_spec ?? {};
  assert.deepEqual(
    [file.modelSpec?.name, file.modelSpec?.version, file.modelSpec?.signature],
    [name, version && Number(version), signatureName],
  );
  await file.close();
}

export function checkFolder(folder) {
  const { files } = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"));
  for (const expected of files) {
    test(expected.path, () => checkFile(join(folder, expected.path), expected));
  }
}
