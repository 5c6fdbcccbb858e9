// TensorFlow.js predicts as Keras does, and each weight has the name that Keras gave it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import { weightsOf } from "tensorproto/files";
import { keras2Python } from "../../tools/tensorflow.js";
import { list, scratchFolder } from "../files/support.js";
import { assertConverts, assertTrainingCase, assertTrainsAndReturns } from "../models/tfjs.js";
import { answerOf } from "./python.js";

const ZOOS = [
  ["Keras 3", "keras_zoo.py"],
  ["Keras 2", "keras_zoo.py", keras2Python()],
  ["keras.applications", "keras_applications.py"],
];

for (const [title, script, python] of ZOOS) {
  describe(title, () => {
    const folder = scratchFolder();
    const zoo = answerOf(script, [folder], join(folder, "zoo.json"), python);
    for (const expected of Object.values(zoo)) {
      for (const file of expected.files) {
        test(`${file} is ${expected.refused ? "refused" : "converted"}`, async (context) => {
          context.diagnostic(`largest error ${await assertConverts(join(folder, file), expected)}`);
        });
      }
    }
  });
}

const RANDOM_MODELS = 200;
/** The errors with which a drawn model may fail, and the layer that it must have for each. */
const REFUSALS = [
  [/not found for Conv3DBackprop/, /^Conv3DTranspose$/],
  [/dilation rates.*not yet supported in gradients/, /^Conv\dD$/],
  [/passed to stack must be/, /RNN|LSTM|GRU|Bidirectional|TimeDistributed|UpSampling2D/],
  [/gradient function not found for Greater/, /^AveragePooling[12]D$/],
  [/shifts a 3-D window/, /3D/],
];

const isRefusal = ({ message }, { layers }) =>
  REFUSALS.some(([error, layer]) => error.test(message) && layers.some((each) => layer.test(each)));

for (const [title, seed, python] of [
  ["Keras 3", "1"],
  ["Keras 2", "2", keras2Python()],
]) {
  describe(`models of ${title} that TensorFlow.js would train wrongly as they are`, () => {
    const folder = scratchFolder();
    const cases = answerOf("keras_training.py", [folder], join(folder, "training.json"), python);
    for (const expected of cases) test(expected.file, () => assertTrainingCase(folder, expected));
  });

  describe(`models of ${title} with random settings`, () => {
    const folder = scratchFolder();
    const args = [folder, seed, String(RANDOM_MODELS)];
    for (const expected of answerOf("keras_random.py", args, join(folder, "random.json"), python)) {
      test(`${expected.file}: ${expected.layers.join(", ")}`, async (context) => {
        try {
          await assertConverts(join(folder, expected.file), expected);
          await assertTrainsAndReturns(folder, expected);
        } catch (error) {
          if (!isRefusal(error, expected)) throw error;
          context.diagnostic(error.message);
        }
      });
    }
  });
}

describe("the names of weights", () => {
  const folder = scratchFolder();
  const { names, missing } = answerOf("keras_layers.py", [folder], join(folder, "names.json"));

  async function namesByNumber(file) {
    const found = {};
    for (const { name, entry } of weightsOf(await list(join(folder, file))))
      found[(await entry.read()).data[0]] = name;
    return found;
  }

  test("are tried for every layer that has any", () => assert.deepEqual(missing, []));

  for (const [layer, paths] of Object.entries(names)) {
    test(`${layer}.keras has Keras's`, async () =>
      assert.deepEqual(await namesByNumber(`${layer}.keras`), paths));

    test(`${layer}.weights.h5, which has no config, has Keras's or positions`, async () => {
      const found = await namesByNumber(`${layer}.weights.h5`);
      assert.deepEqual(Object.keys(found), Object.keys(paths));
      for (const [number, name] of Object.entries(found))
        if (!/\/\d+$/.test(name)) assert.equal(name, paths[number]);
    });
  }
});
