// TensorFlow.js predicts as Keras does, and each weight has the name that Keras gave it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import { toTfjsModel, weightsOf } from "tensorproto/files";
import { keras2Python } from "../../tools/tensorflow.js";
import { list, scratchFolder } from "../files/support.js";
import { assertConverts, assertTrainsAndReturns } from "../models/tfjs.js";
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
/** TensorFlow.js has no gradient for Conv3DTranspose, a dilation or a sequence of one step, and says so. */
const NO_GRADIENT =
  /not found for Conv3DBackprop|not yet supported in gradients|passed to stack must be/;

/** The converter warns of the layers for which TensorFlow.js has a wrong gradient. */
async function trainsAsKeras(path) {
  const warnings = [];
  await toTfjsModel(path, { onWarning: (message) => warnings.push(message) });
  return !warnings.some((message) => message.includes("trains wrongly"));
}

for (const [title, seed, python] of [
  ["Keras 3", "1"],
  ["Keras 2", "2", keras2Python()],
]) {
  describe(`models of ${title} with random settings`, () => {
    const folder = scratchFolder();
    const args = [folder, seed, String(RANDOM_MODELS)];
    for (const expected of answerOf("keras_random.py", args, join(folder, "random.json"), python)) {
      test(`${expected.file}: ${expected.layers.join(", ")}`, async (context) => {
        try {
          await assertConverts(join(folder, expected.file), expected);
          if (await trainsAsKeras(join(folder, expected.file)))
            await assertTrainsAndReturns(folder, expected);
        } catch (error) {
          if (!NO_GRADIENT.test(error.message)) assert.match(error.message, /shifts a 3-D window/);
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
