import assert from "node:assert/strict";
import { test } from "node:test";
import { compare } from "tensorproto";
import { pairWeights, weightsOf } from "tensorproto/files";
import { aCase, list, sample } from "../files/support.js";
import { fixture } from "../support/corpus.js";
import { failsWith } from "../support/errors.js";
import { numberedWeights, tallyPairings } from "./numbered-models.js";

const weightsIn = async (path, options) => weightsOf(await list(aCase(`names/${path}`)), options);

/** The weights of a file that stores them under these names, with these shapes. */
const model = (shapes) =>
  weightsOf(
    Object.entries(shapes).map(([name, shape]) => ({
      name,
      shape,
      source: "array",
      dtype: "float32",
    })),
  );

const namesOf = (weights) => weights.map(({ name }) => name);

/** Each pair as `a=b`, or as `a~b` if it was made by position. */
function describePairs(a, b, options) {
  const { pairs, byPosition } = pairWeights(model(a), model(b), options);
  return pairs.map((pair) => namesOf(pair).join(byPosition.includes(pair) ? "~" : "="));
}

async function largestDifference(pairs) {
  let largest = 0;
  for (const [a, b] of pairs) {
    largest = Math.max(largest, compare(await a.entry.read(), await b.entry.read()).maxError);
  }
  return largest;
}

for (const [first, second, count, guessed, tolerance] of [
  ["reloaded/model.keras", "reloaded/model_py_f16.safetensors", 8, 0, 0.001],
  ["reloaded/model.keras", "reloaded/export", 8, 0, 0],
  ["reloaded/model.keras", "reloaded/rebuilt.keras", 8, 8, 0],
  ["reloaded/export", "reloaded/rebuilt.keras", 8, 8, 0],
  // The export was made two steps of training apart.
  ["custom_block/model.keras", "custom_block/variables.index", 25, 16, 0.003],
]) {
  test(`${first} pairs with ${second}, either way round`, async () => {
    const sides = [await weightsIn(first), await weightsIn(second)];
    for (const [a, b] of [sides, sides.toReversed()]) {
      const { pairs, byPosition, onlyA, onlyB } = pairWeights(a, b);
      assert.deepEqual([pairs.length, byPosition.length], [count, guessed]);
      assert.ok([...onlyA, ...onlyB].every(({ isOptimizer }) => isOptimizer));
      assert.ok((await largestDifference(pairs)) <= tolerance);
    }
  });
}

test("in files of bare names, layers with other numbers pair only if the caller asks", () => {
  const a = { "dense/kernel": [2, 2], "dense_1/kernel": [2, 2], "dense_2/kernel": [2, 1] };
  const b = { "dense_1/kernel": [2, 2], "dense_2/kernel": [2, 2], "dense_3/kernel": [2, 1] };
  assert.deepEqual(describePairs(a, b), ["dense_2/kernel~dense_3/kernel"]);
  const [doubt] = pairWeights(model(a), model(b)).doubts;
  assert.match(doubt.reason, /only their numbers/);
  assert.deepEqual(namesOf(doubt.b), ["dense_1/kernel", "dense_2/kernel"]);
  assert.deepEqual(describePairs(a, b, { byPosition: true }), [
    "dense/kernel~dense_1/kernel",
    "dense_1/kernel~dense_2/kernel",
    "dense_2/kernel~dense_3/kernel",
  ]);
});

/** Dense layers of one shape, with each kernel before its bias, which shows that no writer has sorted them. */
const layers = (...names) =>
  Object.fromEntries(
    names.flatMap((name) => [
      [`${name}/kernel`, [2, 2]],
      [`${name}/bias`, [2]],
    ]),
  );

const kernelPairs = (a, b) => describePairs(a, b).filter((pair) => pair.endsWith("kernel"));

test("renumbered layers pair where their numbers and their order agree", () => {
  const a = layers("dense", "dense_1");
  assert.deepEqual(kernelPairs(a, layers("dense_9", "dense_10")), [
    "dense/kernel~dense_9/kernel",
    "dense_1/kernel~dense_10/kernel",
  ]);
  assert.deepEqual(kernelPairs(a, layers("dense_3", "dense_2")), []);
  assert.deepEqual(kernelPairs(a, layers("dense_2", "sequential/dense_3")), []);
  const sorted = Object.fromEntries(Object.entries(layers("dense_2", "dense_3")).sort());
  assert.deepEqual(kernelPairs(a, sorted), []);
});

test("the only weight of its role and shape needs no name, but a chosen one must agree", () => {
  const a = { "block/encoder/0": [2, 3], "block/encoder/1": [3] };
  const b = { "block/dense/kernel": [2, 3], "block/dense/bias": [3] };
  assert.equal(describePairs(a, b).length, 2);
  assert.deepEqual(describePairs({ "head/kernel": [2, 3], "head/bias": [3] }, b), []);
  assert.deepEqual(describePairs({ "conv1d/kernel": [3] }, { "einsum_dense/kernel": [3] }), []);
});

test("a weight's partner lies in the same block, whatever the order of the blocks", () => {
  const a = {
    "dense#0/kernel": [2, 2],
    "block#0/encoder/0": [2, 2],
    "block#0/norm/0": [2],
  };
  const b = {
    "block_3/dense_4/kernel": [2, 2],
    "block_3/rms_normalization/scale": [2],
    "dense_5/kernel": [2, 2],
  };
  assert.deepEqual(describePairs(a, b), [
    "dense#0/kernel~dense_5/kernel",
    "block#0/encoder/0~block_3/dense_4/kernel",
    "block#0/norm/0~block_3/rms_normalization/scale",
  ]);
});

test("names that leave out a block still pair, if both files have them in one order", () => {
  const a = layers("dense", "block/dense_1", "block_1/dense_2");
  const b = layers("dense", "dense_1", "dense_2");
  assert.equal(kernelPairs(a, b).length, 3);
  assert.deepEqual(kernelPairs(a, Object.fromEntries(Object.entries(b).sort())), []);
});

test("one name on two different layers shows that the models were numbered differently", () => {
  const blocks = (first, second) => ({ [`${first}/tail/0`]: [2], [`${second}/tail/0`]: [2, 2] });
  assert.deepEqual(describePairs(blocks("block", "block_1"), blocks("block_1", "block")), [
    "block/tail/0~block_1/tail/0",
    "block_1/tail/0~block/tail/0",
  ]);
  const sorted = (inner, outer) => ({
    "dense/kernel": [2, 2],
    "dense_1/kernel": [2, 2],
    [`${outer}/alpha`]: [3],
    [`sequential/${inner}/alpha`]: [3],
  });
  const [a, b] = [sorted("p_re_lu", "p_re_lu_1"), sorted("p_re_lu_1", "p_re_lu")];
  assert.equal(kernelPairs(a, a).length, 2);
  assert.deepEqual(kernelPairs(a, b), []);
});

test("a name that a person chose counts, also if it ends with a number", () => {
  const a = { "layer_1/w": [2], "layer_2/w": [2], "layer_3/w": [2] };
  assert.deepEqual(describePairs(a, { "layer_3/w": [2], "layer_1/w": [2] }), [
    "layer_1/w=layer_1/w",
    "layer_3/w=layer_3/w",
  ]);
});

for (const [first, second, count] of [
  ["towers.keras", "towers.weights.h5", 8],
  ["attributes.weights.h5", "attributes_reordered.weights.h5", 4],
  ["attributes_export", "attributes_export", 4],
  ["attributes_export", "attributes_reordered_export", 0],
  ["blocks.keras", "blocks_reloaded.keras", 14],
  ["blocks.keras", "blocks_export", 14],
  ["blocks_reloaded.keras", "blocks_export", 14],
  ["mlp.keras", "mlp.tflite", 2],
]) {
  test(`${first} and ${second} have ${count} pairs, each of equal weights`, async () => {
    const { pairs } = pairWeights(
      await weightsIn(`../pairs/${first}`),
      await weightsIn(`../pairs/${second}`),
    );
    assert.deepEqual([pairs.length, await largestDifference(pairs)], [count, 0]);
  });
}

test("files that list a model's layers in different orders give no wrong pair", async () => {
  const tallies = await tallyPairings(fixture("pairs"));
  for (const [formats, { wrong, unpaired }] of tallies) {
    assert.deepEqual(wrong, [], formats);
    // Inside a layer of the user's own, a .keras file has only attributes and positions.
    if (!/keras|safetensors/.test(formats) || /tfjs/.test(formats))
      assert.equal(unpaired, 0, formats);
  }
  assert.ok(tallies.has("keras tfjs without its record") && tallies.has("ckpt export"));
});

test("the layers after a shared one keep their names in a .keras file of Keras 2", async () => {
  const weights = await numberedWeights(fixture("pairs/shared/first.keras"));
  const kernels = weights.filter(({ name }) => name.endsWith("/kernel"));
  assert.deepEqual(
    kernels.map(({ name, number }) => [name.split("/").at(-2), number]),
    [
      ["both", 1],
      ["left", 3],
      ["right", 5],
    ],
  );
});

test("a layer whose name is not stored goes by its position, and by no name", async () => {
  const weights = await weightsIn("../pairs/towers.weights.h5");
  assert.deepEqual(namesOf(weights).slice(0, 3), [
    "dense#0/kernel",
    "dense#0/bias",
    "dense#1/kernel",
  ]);
});

test("weights whose names and places disagree stay unpaired", async () => {
  const towers = await weightsIn("../pairs/towers.keras");
  const named = (...layers) =>
    towers.map((weight, at) => ({ ...weight, name: weight.name.replace(/^\w+/, layers[at >> 1]) }));
  const [a, b] = [named("p", "q", "r", "s"), named("q", "p", "r", "s")];
  const { pairs, doubts } = pairWeights(a, b);
  assert.deepEqual(namesOf(pairs.map(([one]) => one)), [
    "r/kernel",
    "r/bias",
    "s/kernel",
    "s/bias",
  ]);
  assert.deepEqual(
    doubts.map(({ reason, a }) => [/disagree/.test(reason), a.length]),
    [[true, 4]],
  );
  const guessed = pairWeights(a, b, { byPosition: true }).pairs;
  assert.deepEqual([guessed.length, await largestDifference(guessed)], [8, 0]);
});

test("some of a model's layers keep their names", () => {
  const a = { "m/dense/kernel": [2], "m/dense_1/kernel": [2], "m/dense_2/kernel": [2] };
  assert.deepEqual(describePairs(a, { "dense_1/kernel": [2], "dense_2/kernel": [2] }), [
    "m/dense_1/kernel=dense_1/kernel",
    "m/dense_2/kernel=dense_2/kernel",
  ]);
  assert.deepEqual(describePairs(a, { "dense_7/kernel": [2] }), []);
});

test("only the very same name pairs two shapes", () => {
  assert.deepEqual(describePairs({ "out/bias": [2] }, { "out/bias": [3] }), ["out/bias=out/bias"]);
  assert.deepEqual(describePairs({ "m/out/bias": [2] }, { "out/bias": [3] }), []);
});

test("a name that fits two weights pairs with neither", () => {
  const a = { "left/out/bias": [2], "right/out/bias": [2] };
  assert.deepEqual(describePairs(a, { "out/bias": [2] }), []);
});

test("TensorFlow.js leaves out a cell, and numbers its layers in its own way", () => {
  const a = { "m/lstm/lstm_cell/bias": [8], "m/conv2d/bias": [2], "m/conv2d_1/bias": [2] };
  const b = { "lstm/bias": [8], "conv2d_Conv2D1/bias": [2], "conv2d_Conv2D2/bias": [2] };
  const options = { byPosition: true };
  assert.deepEqual(describePairs(a, b, options), [
    "m/lstm/lstm_cell/bias=lstm/bias",
    "m/conv2d/bias~conv2d_Conv2D1/bias",
    "m/conv2d_1/bias~conv2d_Conv2D2/bias",
  ]);
});

test("what is no list of weights is refused", () => {
  assert.throws(() => pairWeights([{ name: "w" }], []), failsWith("INVALID_ARGUMENT"));
});

test("an optimizer's state is marked, and can be left out", async () => {
  const own = await weightsIn("trained.keras", { optimizer: false });
  assert.deepEqual(namesOf(own), ["net/out/kernel", "net/out/bias"]);
  assert.equal((await weightsIn("trained.keras")).filter((w) => w.isOptimizer).length, 6);

  const inCheckpoint = weightsOf(await list(sample("checkpoint_v2/object")));
  assert.deepEqual(
    inCheckpoint.map(({ isOptimizer = false }) => isOptimizer),
    inCheckpoint.map(({ entry }) => entry.name.includes(".OPTIMIZER_SLOT")),
  );
});

test("an optimizer's state is known by its names alone", () => {
  const ownOf = (shapes) => namesOf(model(shapes).filter(({ isOptimizer }) => !isOptimizer));
  for (const state of [
    { "adam_1/iteration": [], "adam_1/2": [2] },
    { "opt/iter": [], "opt/learning_rate": [], "opt/decay": [] },
    { "d/w/Adam": [2], "d/w/Adam_1": [2], beta1_power: [] },
    { "metrics/mean/vars/0": [], "keras_api/metrics/1/total": [] },
    { iter: [], "d/w/m": [2], "d/w/v": [2] },
  ]) {
    assert.deepEqual(ownOf({ "d/w": [2], ...state }), ["d/w"]);
  }
  for (const own of [
    { "net/iteration": [], "net/learning_rate": [], "net/w": [2] },
    { "attention/v": [2], "optimizer/_trainable_variables/0": [2] },
  ]) {
    assert.deepEqual(ownOf(own), Object.keys(own));
  }
});

test("a weight of an export has its second copy", async () => {
  for (const { entry, copies } of await weightsIn("reloaded/export")) {
    assert.match(copies[0].name, /^_all_variables\//);
    assert.deepEqual([copies.length, await copies[0].read()], [1, await entry.read()]);
  }
});
