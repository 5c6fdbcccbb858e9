// Loads converted models in TensorFlow.js, and holds them to Keras's predictions.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import "@tensorflow/tfjs-backend-cpu";
import * as tf from "@tensorflow/tfjs-core";
import * as tfl from "@tensorflow/tfjs-layers";
import { toTfjsModel } from "tensorproto/files";

// This keeps its advice to install a native backend off the terminal.
tf.env().set("IS_NODE", false);

export const quietly = { onWarning: () => undefined };

export const load = (artifacts) => tfl.loadLayersModel(tf.io.fromMemory(artifacts));

/** Loads a folder as a page would, through TensorFlow.js's own reader of manifests. */
export function loadFrom(folder) {
  const fetchFunc = async (url) => new Response(readFileSync(join(folder, new URL(url).pathname)));
  return tfl.loadLayersModel(tf.io.http("http://localhost/model.json", { fetchFunc }));
}

/** Saves a model as TensorFlow.js does in Node. */
export function saveIn(folder, model) {
  const save = ({ weightSpecs, weightData, ...rest }) => {
    const weightsManifest = [{ paths: ["weights.bin"], weights: weightSpecs }];
    mkdirSync(folder);
    writeFileSync(join(folder, "model.json"), JSON.stringify({ ...rest, weightsManifest }));
    writeFileSync(join(folder, "weights.bin"), new Uint8Array(weightData));
    return {};
  };
  return model.save(tf.io.withSaveHandler(save));
}

/** `inputs` and `outputs` are as keras_zoo.py records them. Gives the largest error. */
export function assertPredicts(model, { inputs, outputs }, tolerance = 1e-4) {
  const given = inputs.map(({ values, shape }) => tf.tensor(values, shape));
  const found = [model.predict(given.length === 1 ? given[0] : given)].flat();
  assert.equal(found.length, outputs.length);
  const errors = outputs.map(({ shape, values }, at) => {
    const name = model.outputNames[at];
    assert.deepEqual(found[at].shape, shape, name);
    const data = found[at].dataSync();
    const error = values.reduce((most, value, i) => Math.max(most, Math.abs(value - data[i])), 0);
    assert.ok(error <= tolerance, `${name} is off by ${error}`);
    return error;
  });
  return Math.max(...errors);
}

/** The model is converted right, or exactly the layers that `expected` names are refused. */
export async function assertConverts(path, expected) {
  if (!expected.refused)
    return assertPredicts(await load(await toTfjsModel(path, quietly)), expected);
  await assert.rejects(toTfjsModel(path, quietly), (error) => {
    assert.equal(error.code, "UNSUPPORTED");
    const named = error.message
      .match(/(?<=\. |, )"[^"]+"(?= \(|, ")/g)
      .map((name) => JSON.parse(name));
    assert.deepEqual([...new Set(named)].sort(), expected.refused.toSorted(), error.message);
    return true;
  });
  return 0;
}
