// Keras to TensorFlow.js, on a few stored models. `npm run test:tensorflow` tries every layer.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import * as tf from "@tensorflow/tfjs-core";
import * as tfl from "@tensorflow/tfjs-layers";
import { toTfjsModel } from "tensorproto/files";
import { assertFails, run, scratch } from "../cli/support.js";
import { aCase, filesOf } from "../files/support.js";
import { fixture } from "../support/corpus.js";
import { failsWith } from "../support/errors.js";
import { judgePairing, numberedWeights } from "./numbered-models.js";
import {
  assertConverts,
  assertPredicts,
  assertTrainingCase,
  assertTrainsAndReturns,
  fit,
  load,
  loadFrom,
  quietly,
  saveIn,
} from "./tfjs.js";

const zooOf = (version) => JSON.parse(readFileSync(fixture(`${version}/zoo.json`), "utf8"));
const CLASSIFIER = fixture("keras3/classifier.keras");
const { classifier } = zooOf("keras3");

for (const version of ["keras2", "keras3"]) {
  for (const expected of Object.values(zooOf(version))) {
    for (const file of expected.files) {
      test(`${version}/${file} ${expected.refused ? "is refused" : "predicts as in Keras"}`, () =>
        assertConverts(fixture(`${version}/${file}`), expected));
    }
  }
}

test("a File converts, and the optimizer is said to be left out", async () => {
  const file = filesOf(fixture("keras3")).find(({ name }) => name === "classifier.keras");
  const warnings = [];
  const artifacts = await toTfjsModel(file, { onWarning: (message) => warnings.push(message) });
  assertPredicts(await load(artifacts), classifier);
  assert.match(warnings.join("\n"), /the optimizer and the loss are left out/);
});

test("weights without a config are no model", () =>
  assert.rejects(
    toTfjsModel(fixture("models/functional.weights.h5"), quietly),
    failsWith("WRONG_FORMAT", /weights without a config/),
  ));

for (const expected of JSON.parse(readFileSync(fixture("training/random.json"), "utf8"))) {
  test(`${expected.file} trains as in Keras, and takes back what it learnt`, () =>
    assertTrainsAndReturns(fixture("training"), expected));
}

const trainingCasesOf = (version) =>
  JSON.parse(readFileSync(fixture(`training/${version}/training.json`), "utf8"));

for (const version of ["keras2", "keras3"]) {
  for (const expected of trainingCasesOf(version)) {
    test(`${version}/${expected.file} ${expected.fails ? "refuses to train" : "trains as in Keras"}`, () =>
      assertTrainingCase(fixture(`training/${version}`), expected));
  }
}

async function loadTrainingCase(file) {
  const model = await load(await toTfjsModel(fixture(`training/keras3/${file}`), quietly));
  return [model, trainingCasesOf("keras3").find((each) => each.file === file)];
}

test("a wrong gradient reaches no layer that is unfrozen in TensorFlow.js", async () => {
  const [model, expected] = await loadTrainingCase("open_average_in_frozen_base.keras");
  model.getLayer("dense").trainable = true;
  await assert.rejects(fit(model, expected), /gradient function not found for Greater/);
});

test("a model that refuses to train does so until its no_fit layer is turned off", async () => {
  const [model, expected] = await loadTrainingCase("activity_regularizer.keras");
  for (const layer of model.layers) if (layer.name.endsWith("/no_fit")) layer.rate = 0;
  const { history } = await fit(model, expected);
  const { values } = expected.outputs[0];
  const plainLoss = values.reduce((sum, value) => sum + value ** 2, 0) / values.length;
  assert.ok(Math.abs(history.loss[0] - plainLoss) < 1e-5, String(history.loss));
});

test("two builds of a model in TensorFlow.js pair by their places, also in parallel branches", async () => {
  async function build(folder) {
    const dense = (value) =>
      tfl.layers.dense({ units: 1, useBias: false, weights: [tf.fill([1, 1], value)] });
    const [x, left, right] = [tfl.input({ shape: [1] }), dense(1), dense(2)];
    const outputs = tfl.layers.add().apply([left.apply(x), right.apply(x)]);
    await saveIn(join(scratch, folder), tfl.model({ inputs: x, outputs }));
    return numberedWeights(join(scratch, folder));
  }
  assert.deepEqual(judgePairing(await build("native"), await build("rebuilt")), {
    right: 2,
    wrong: [],
  });
});

const convertCase = (name) => toTfjsModel(aCase(`tfjs/${name}`), quietly);

test("a frozen base applies its stored statistics in training, and nothing in it moves", async () => {
  const model = await load(await convertCase("frozen_base.keras"));
  const values = () => model.getWeights().map((weight) => weight.arraySync());
  const before = values();
  model.compile({ optimizer: tf.train.sgd(0), loss: "meanSquaredError" });
  const [x, y] = [model.inputs[0], model.outputs[0]].map(({ shape }) => [4, ...shape.slice(1)]);
  const { history } = await model.fit(tf.fill(x, 3), tf.zeros(y), { verbose: 0 });
  assert.ok(Math.abs(history.loss[0] - 1656.379) < 0.01, String(history.loss));
  assert.deepEqual(values(), before);
});

test('a 3-D "same" convolution whose stride is above its window starts at the first cell', async () => {
  const model = await load(await convertCase("shortcut3d.keras"));
  const found = model.predict(tf.reshape(tf.div(tf.range(0, 64), 10), [1, 4, 4, 4, 1]));
  const start = Array.from(found.dataSync().subarray(0, 4), (value) => value.toFixed(3));
  assert.deepEqual(start, ["0.000", "0.200", "0.800", "1.000"]);
});

for (const [name, code, message] of [
  ["int_layer.keras", "UNSUPPORTED", /dtype="int32".*\n {4}"rescaling_1"/],
  ["damaged_config.h5", "MALFORMED", /the layer that gives a tensor/],
  ["keras1.h5", "UNSUPPORTED", /^the model is from Keras 1;.*$/],
]) {
  test(`${name} is ${code}`, () => assert.rejects(convertCase(name), failsWith(code, message)));
}

describe("convert", () => {
  const sizeOfShards = (folder) =>
    readdirSync(join(scratch, folder))
      .filter((name) => name.endsWith(".bin"))
      .reduce((sum, name) => sum + statSync(join(scratch, folder, name)).size, 0);

  test("makes the folder of a layers model, whose weights are halved by float16", async () => {
    assert.equal(run(["convert", CLASSIFIER, "a/web/model.json"]).status, 0);
    assertPredicts(await loadFrom(join(scratch, "a/web")), classifier);
    const half = ["convert", CLASSIFIER, "half", "--to", "tfjs-layers", "--dtype", "float16"];
    assert.equal(run(half).status, 0);
    assertPredicts(await loadFrom(join(scratch, "half")), classifier, 1e-2);
    assert.ok(sizeOfShards("half") < 0.6 * sizeOfShards("a/web"));
  });

  test("writes nothing for a model that would be wrong", () => {
    const args = ["convert", fixture("keras3/lacking.keras"), "none/model.json"];
    const { status, err } = run(args);
    assert.equal(status, 1);
    assert.match(err, /reset_after.*:\n {4}"gru" \(GRU\)\n.*\n {4}"attention"/);
    assert.match(err, /^ {2}tensorflowjs_converter /m);
    assert.ok(!existsSync(join(scratch, "none")));
  });

  test("--to tfjs says that it wrote weights only, without the optimizer's", () => {
    const { status, out, err } = run([
      "convert",
      aCase("names/trained.keras"),
      "m.json",
      "--to=tfjs",
    ]);
    assert.equal(status, 0);
    assert.match(out + err, /wrote weights only/);
    assert.doesNotMatch(readFileSync(join(scratch, "m.json"), "utf8"), /adam/);
  });

  test("--to tfjs takes the names of a topology that is there, or refuses", async () => {
    run(["convert", CLASSIFIER, "again/model.json"]);
    assert.equal(run(["convert", CLASSIFIER, "again/model.json", "--to=tfjs"]).status, 0);
    assertPredicts(await loadFrom(join(scratch, "again")), classifier);
    const other = ["convert", aCase("names/trained.keras"), "again/model.json", "--to=tfjs"];
    assertFails(other, 1, /the topology in again\/model.json needs/);
  });
});
