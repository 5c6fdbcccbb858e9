// Loads converted models in TensorFlow.js, and holds them to Keras's predictions.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import "@tensorflow/tfjs-backend-cpu";
import * as tf from "@tensorflow/tfjs-core";
import * as tfl from "@tensorflow/tfjs-layers";
import { toTfjsModel } from "tensorproto/files";
import { run } from "../cli/support.js";
import { list, scratchFolder } from "../files/support.js";

// This keeps its advice to install a native backend off the terminal.
tf.env().set("IS_NODE", false);

/** A loss or a weight may be off by this much, or by this share of a largest value above 1. */
const TRAINING_TOLERANCE = 1e-5;

const scratch = scratchFolder();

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
    return assertPredicts(
      await load(await toTfjsModel(path, quietly)),
      expected,
      expected.tolerance,
    );
  await assert.rejects(toTfjsModel(path, quietly), (error) => {
    assert.equal(error.code, "UNSUPPORTED");
    const named = error.message.match(/(?<=^ {4})"[^"]+"/gm).map((name) => JSON.parse(name));
    assert.deepEqual([...new Set(named)].sort(), expected.refused.toSorted(), error.message);
    return true;
  });
  return 0;
}

async function valuesByKey(path) {
  const values = new Map();
  for (const entry of await list(path))
    if (entry.dtype === "float32") values.set(entry.name, (await entry.read()).data);
  return values;
}

/** Each weight of the Keras file `path` has the values that it has in `expected`. */
async function assertSameWeights(path, expected) {
  const wanted = await valuesByKey(expected);
  for (const [key, values] of await valuesByKey(path)) assertClose(values, wanted.get(key), key);
}

function assertClose(found, expected, name) {
  const largest = expected.reduce((most, value) => Math.max(most, Math.abs(value)), 1);
  const error = expected.reduce(
    (most, value, at) => Math.max(most, Math.abs(value - found[at])),
    0,
  );
  assert.ok(error <= TRAINING_TOLERANCE * largest, `${name} is off by ${error}`);
}

/** Takes one step of training against zeros. */
export function fit(model, { inputs, outputs }, learningRate = 0.1) {
  model.compile({ optimizer: tf.train.sgd(learningRate), loss: "meanSquaredError" });
  const [x, y] = [tf.tensor(inputs[0].values, inputs[0].shape), tf.zeros(outputs[0].shape)];
  return model.fit(x, y, { verbose: 0, shuffle: false, batchSize: x.shape[0] });
}

/**
 * One step of training gives Keras's loss, and changes the weights that it changes in Keras, by as
 * much. `expected` is as keras_training.py records it. Gives the trained model.
 */
export async function assertTrains(folder, expected) {
  const { file, training } = expected;
  const artifacts = await toTfjsModel(join(folder, file), quietly);
  const model = await load(artifacts);
  const { history } = await fit(model, expected, training.learningRate);
  assertClose(history.loss, [training.loss], "the loss");

  const unchanged = await valuesByKey(join(folder, file));
  const trained = await valuesByKey(join(folder, training.file));
  for (const weight of model.weights) {
    const { key } = artifacts.userDefinedMetadata.kerasWeights[weight.originalName];
    assertClose(weight.read().dataSync(), trained.get(key), weight.originalName);
    unchanged.delete(key);
  }
  for (const [key, values] of unchanged) assert.deepEqual(trained.get(key), values, key);
  return model;
}

/** The model trains as in Keras, and `update` takes what it learnt back to the Keras file. */
export async function assertTrainsAndReturns(folder, expected) {
  const place = mkdtempSync(join(scratch, "trained"));
  const [web, updated] = [join(place, "web"), join(place, expected.file)];
  await saveIn(web, await assertTrains(folder, expected));
  const { status, err } = run(["update", join(folder, expected.file), web, "-o", updated]);
  assert.equal(status, 0, err);
  await assertSameWeights(updated, join(folder, expected.training.file));
}

/** The converter says that `fit` will throw. It does, with the weights untouched, also after a save. */
async function assertRefusesToTrain(folder, expected) {
  const warnings = [];
  const onWarning = (message) => warnings.push(message);
  const model = await load(await toTfjsModel(join(folder, expected.file), { onWarning }));
  assert.match(warnings.join("\n"), /fit will throw an error/);
  const web = join(mkdtempSync(join(scratch, "saved")), "web");
  await saveIn(web, model);
  for (const each of [model, await loadFrom(web)]) {
    await assert.rejects(fit(each, expected), new RegExp(expected.fails, "i"));
    assertPredicts(each, expected);
  }
}

/** A case of keras_training.py predicts as in Keras, and either trains as in Keras or not at all. */
export async function assertTrainingCase(folder, expected) {
  await assertConverts(join(folder, expected.file), expected);
  await (expected.fails ? assertRefusesToTrain : assertTrainsAndReturns)(folder, expected);
}
