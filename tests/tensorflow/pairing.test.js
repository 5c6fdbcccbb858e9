// No pair of weights is wrong, between any two files of random models whose layers all look alike,
// or of ordinary models.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pairWeights } from "tensorproto/files";
import { keras2Python } from "../../tools/tensorflow.js";
import { scratchFolder } from "../files/support.js";
import { numberedWeights, tallyPairings } from "../models/numbered-models.js";

const MODELS = 120;
/** Keras loads a model from these by their keys, so nothing may be left over. */
const COMPLETE = /^(keras|weights\.h5) (keras|weights\.h5)$|^ckpt ckpt$/;

function make(python, script, ...args) {
  const folder = scratchFolder();
  execFileSync(python, ["-B", join(import.meta.dirname, script), folder, ...args], {
    stdio: "ignore",
  });
  return folder;
}

async function checkFolder(context, folder) {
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
}

for (const [title, python] of [
  ["Keras 3", process.env.TENSORFLOW_PYTHON],
  ["Keras 2", keras2Python()],
]) {
  test(`${title}: no pair holds two numbers`, (context) =>
    checkFolder(context, make(python, "make_pairs.py", String(MODELS))));

  test(`${title}: nor does one in an ordinary model`, (context) =>
    checkFolder(context, make(python, "make_ordinary_pairs.py")));
}

test("what stays unpaired looks the same in models that need different pairs", async () => {
  const folder = make(keras2Python(), "make_ambiguous_pairs.py");
  const filesIn = (path) =>
    Promise.all(
      readdirSync(path)
        .sort()
        .map((name) => numberedWeights(join(path, name))),
    );
  const listingOf = (weights) => weights.map(({ name, entry }) => [name, entry.shape, entry.route]);
  const answerOf = ([a, b]) =>
    b.map(({ number }) => a.find((each) => each.number === number)?.name);
  for (const kind of readdirSync(folder)) {
    const [x, y] = [await filesIn(join(folder, kind, "x")), await filesIn(join(folder, kind, "y"))];
    assert.deepEqual(x.map(listingOf), y.map(listingOf), kind);
    assert.notDeepEqual(answerOf(x), answerOf(y), kind);
    assert.deepEqual(pairWeights(...x).pairs, [], kind);
  }
});
