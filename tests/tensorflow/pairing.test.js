// No pair of weights is wrong, between any two files of random models whose layers all look alike.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { keras2Python } from "../../tools/tensorflow.js";
import { scratchFolder } from "../files/support.js";
import { tallyPairings } from "../models/numbered-models.js";

const MODELS = 120;
/** Keras loads a model from these by their keys, so nothing may be left over. */
const COMPLETE = /^(keras|weights\.h5) (keras|weights\.h5)$|^ckpt ckpt$/;

for (const [title, python] of [
  ["Keras 3", process.env.TENSORFLOW_PYTHON],
  ["Keras 2", keras2Python()],
]) {
  test(`${title}: no pair holds two numbers`, async (context) => {
    const folder = scratchFolder();
    const script = join(import.meta.dirname, "make_pairs.py");
    execFileSync(python, ["-B", script, folder, String(MODELS)], { stdio: "ignore" });
    const tallies = await tallyPairings(folder);
    assert.deepEqual(
      [...tallies.values()].flatMap(({ wrong }) => wrong),
      [],
    );
    for (const [formats, { weights, unpaired }] of tallies) {
      context.diagnostic(
        `${formats}: ${((100 * unpaired) / weights).toFixed(1)}% of ${weights} unpaired`,
      );
      if (COMPLETE.test(formats)) assert.equal(unpaired, 0, formats);
    }
  });
}
