// Which results of a log belong to which hyperparameters.
import assert from "node:assert/strict";
import { test } from "node:test";
import { resultOf, trialsOf } from "../../dist/present/trials.js";
import { run } from "../cli/support.js";
import { aCase } from "../files/support.js";

const start = (run, wallTime, lr) => ({ run, wallTime, hparams: { lr } });
const brief = (starts) => trialsOf(starts).map(({ folder, hparams }) => `${folder} ${hparams.lr}`);

/** `points` are `[wallTime, value]` pairs. */
function resultsOf(starts, points) {
  const [wallTimes, values] = [0, 1].map((part) => Float64Array.from(points, (one) => one[part]));
  return trialsOf(starts).map((trial) => resultOf(trial, { wallTimes, values }));
}

test("each training gets its own result, whether it logs its hyperparameters first or last", () => {
  const starts = [start("a", 10, 0.1), start("a", 20, 0.2)];
  const pointsAt = (...times) => times.map((time) => [time, time]);
  assert.deepEqual(resultsOf(starts, pointsAt(11, 12, 21, 22)), [12, 22]);
  assert.deepEqual(resultsOf(starts, pointsAt(8, 9, 18, 19)), [9, 19]);
  assert.deepEqual(resultsOf(starts, pointsAt(11, 12)), [12, undefined]);
});

test("a resumed training stays one trial", () => {
  assert.deepEqual(brief([start("a", 1, 0.1), start("a", 2, 0.1)]), ["a 0.1"]);
});

test("train/ stands for its parent, unless its sibling has other hyperparameters", () => {
  assert.deepEqual(brief([start("train", 1, 1)]), [". 1"]);
  assert.deepEqual(brief([start("a/train", 1, 1), start("a/validation", 2, 1)]), ["a 1"]);
  assert.deepEqual(brief([start("train", 1, 1), start("test", 2, 2)]), ["test 2", "train 1"]);
  assert.deepEqual(brief([start("pretrain", 1, 1)]), ["pretrain 1"]);
});

test("the command's summary names both trainings of one folder", () => {
  const { out } = run([aCase("inspector/trained_twice")]);
  assert.match(out, /run-0 +an earlier training: lr 0\.1\nrun-0 +lr 0\.001\n/);
});
