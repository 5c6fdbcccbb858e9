// Each format's own library loads a model whose weights we changed, and predicts as it should.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import * as tf from "@tensorflow/tfjs-core";
import { toTfjsModel, updateWeights } from "tensorproto/files";
import { run, scratch } from "../cli/support.js";
import { load, quietly, saveIn } from "../models/tfjs.js";
import { answerOf } from "./python.js";

const at = (...path) => join(scratch, ...path);
const step = (name) => answerOf("update.py", [name, scratch], at(`${name}.json`));
const BY_NAME = [
  "model.keras",
  "model.h5",
  "model.weights.h5",
  "ckpt",
  "export",
  "model.onnx",
  "model.safetensors",
  "model.npz",
];
// Freezing loses the weights' names, and TFLite transposes its kernels.
const ALL = [...BY_NAME, "frozen.pb", "model.tflite"];

const { inputs, small, before, pruned } = step("save");

async function prune({ entry, isOptimizer }) {
  if (isOptimizer || entry.dtype !== "float32") return undefined;
  const { data, ...rest } = await entry.read();
  return { ...rest, data: data.map((value) => (Math.abs(value) < small ? 0 : value)) };
}
for (const name of ALL) await updateWeights(at(name), at("pruned", name), prune);

const model = await load(await toTfjsModel(at("model.keras"), quietly));
model.compile({ optimizer: "sgd", loss: "meanSquaredError" });
await model.fit(tf.tensor(inputs), tf.zeros([3, 2]), { epochs: 5, verbose: 0 });
await saveIn(at("web"), model);
const trained = model.predict(tf.tensor(inputs)).arraySync();
const updates = BY_NAME.map((name) => run(["update", name, "web", "-o", `trained/${name}`]));

const predicted = step("predict");
const distance = (a, b) => tf.max(tf.abs(tf.sub(a, b))).arraySync();

test("pruning and training change what the model predicts", () => {
  assert.ok(distance(before, pruned) > 0.01);
  assert.ok(distance(before, trained) > 0.01);
});

for (const name of ALL) {
  test(`${name} is pruned`, () => assert.ok(distance(predicted[`pruned/${name}`], pruned) < 1e-5));
}

for (const [position, name] of BY_NAME.entries()) {
  test(`${name} takes the weights that TensorFlow.js trained`, () => {
    assert.equal(updates[position].status, 0, updates[position].err);
    assert.ok(distance(predicted[`trained/${name}`], trained) < 1e-5);
  });
}
