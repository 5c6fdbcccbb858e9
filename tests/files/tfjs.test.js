// Models that TensorFlow.js writes, and ours as it reads them.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import "@tensorflow/tfjs-backend-cpu";
import * as tf from "@tensorflow/tfjs-core";
import * as tfl from "@tensorflow/tfjs-layers";
import { fromTfjs, slice, tensor } from "tensorproto";
import { open, writeTensors } from "tensorproto/files";
import { failsWith } from "../support/errors.js";
import { Random } from "../support/random.js";
import { filesOf, list, scratchFolder } from "./support.js";

const scratch = scratchFolder();
tf.env().set("IS_TEST", true); // It would advertise its native add-on.

/** Saves weights in shards of 7 bytes, so that every tensor lies across several. */
function save(name, weights, data, rest = {}) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  const bytes = new Uint8Array(data);
  const paths = Array.from({ length: Math.ceil(bytes.length / 7) }, (_, i) => `shard${i}.bin`);
  paths.forEach((path, i) => writeFileSync(join(folder, path), bytes.subarray(7 * i, 7 * i + 7)));
  writeFileSync(
    join(folder, "model.json"),
    JSON.stringify({ ...rest, weightsManifest: [{ paths, weights }] }),
  );
  return folder;
}

function artifactsOf(folder) {
  const { modelTopology, weightsManifest } = JSON.parse(
    readFileSync(join(folder, "model.json"), "utf8"),
  );
  const [{ paths, weights }] = weightsManifest;
  const bytes = new Uint8Array(
    Buffer.concat(paths.map((path) => readFileSync(join(folder, path)))),
  );
  return { modelTopology, weightSpecs: weights, weightData: bytes.buffer };
}

async function assertAgrees(folder, source = folder) {
  const { weightData, weightSpecs } = artifactsOf(folder);
  const theirs = tf.io.decodeWeights(weightData, weightSpecs);
  const entries = await list(source);
  assert.deepEqual(entries.map(({ name }) => name), Object.keys(theirs)); // prettier-ignore
  for (const entry of entries) {
    const expected = await fromTfjs(theirs[entry.name]);
    assert.deepEqual(await entry.read(), expected, entry.name);
    assert.deepEqual(await entry.read({ slice: "[1:]" }), slice(expected, "[1:]"), entry.name);
  }
}

const WEIGHTS = {
  words: tf.tensor(["é", "", "longer"]),
  "dense/kernel": tf.tensor([1.5, -2, NaN, 4], [2, 2]),
  flags: tf.tensor([true, false, true]),
  ids: tf.tensor([-1, 2], [2], "int32"),
  waves: tf.complex([1, 2], [3, 4]),
};

test("every dtype, from a folder or from dropped files", async () => {
  const { specs, data } = await tf.io.encodeWeights(WEIGHTS);
  const folder = save("dtypes", specs, data);
  await assertAgrees(folder);
  await assertAgrees(folder, filesOf(folder));
  assert.equal((await open(join(folder, "model.json"))).format, "tfjs");

  truncateSync(join(folder, "shard1.bin"), 6);
  await assert.rejects((await list(folder))[1].read(), /expected \d+ bytes in the shards/);
});

test("quantized weights", async () => {
  const affine = { scale: 0.37, min: -11.5 };
  const specs = [
    { name: "a", shape: [8], dtype: "float32", quantization: { dtype: "uint8", ...affine } },
    { name: "b", shape: [4], dtype: "float32", quantization: { dtype: "uint16", ...affine } },
    {
      name: "c",
      shape: [8],
      dtype: "int32",
      quantization: { dtype: "uint8", scale: 1, min: -99.5 },
    },
    { name: "d", shape: [4], dtype: "float32", quantization: { dtype: "float16" } },
  ];
  const bytes = new Random(1).bytes(32).map((byte, i) => (i < 24 ? byte : byte & 0xbf));
  await assertAgrees(save("quantized", specs, bytes));
});

test("a shard outside the folder is not read", async () => {
  const weights = [{ name: "w", shape: [], dtype: "float32" }];
  const folder = save("outside", weights, new Uint8Array(4));
  writeFileSync(join(scratch, "secret.bin"), "1234");
  writeFileSync(
    join(folder, "model.json"),
    JSON.stringify([{ paths: ["../secret.bin"], weights }]),
  );
  await assert.rejects((await list(folder))[0].read(), failsWith("MALFORMED", /outside/));
});

test("TensorFlow.js reads what we write", async () => {
  const folder = join(scratch, "written");
  mkdirSync(folder);
  const tensors = {};
  for (const [name, weight] of Object.entries(WEIGHTS)) tensors[name] = await fromTfjs(weight);
  await writeTensors(join(folder, "model.json"), tensors);
  const { specs, data } = await tf.io.encodeWeights(WEIGHTS);
  assert.deepEqual(artifactsOf(folder), {
    modelTopology: undefined,
    weightSpecs: specs,
    weightData: data,
  });
});

test("a layers model loads after one of its weights is edited", async () => {
  const model = tfl.sequential({
    layers: [tfl.layers.dense({ name: "out", units: 1, inputShape: [2] })],
  });
  let folder;
  await model.save(
    tf.io.withSaveHandler(({ weightSpecs, weightData, modelTopology }) => {
      folder = save("layers", weightSpecs, weightData, { modelTopology });
    }),
  );
  const weights = new Map((await list(folder)).map((entry) => [entry.name, entry]));
  weights.set("out/kernel", tensor([[2], [3]]));
  await writeTensors(join(folder, "model.json"), weights);
  const loaded = await tfl.loadLayersModel(tf.io.fromMemory(artifactsOf(folder)));
  assert.deepEqual(loaded.predict(tf.tensor([[1, 10]])).arraySync(), [[32]]);
});
