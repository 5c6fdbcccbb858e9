import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { tensor, toArray } from "tensorproto";
import { createSummaryWriter, readHparams, readScalars } from "tensorproto/events";
import { range } from "../examples/support.js";
import { scratchFolder } from "../files/support.js";
import { Random } from "../support/random.js";

const folder = scratchFolder();
const random = new Random(6);
const shapes = [
  [3, 5],
  [3, 5, 2],
  [3, 5, 3],
  [2, 3, 5, 4],
];
const images = shapes.map((shape) => random.tensor("uint8", shape));

const writer = createSummaryWriter(join(folder, "ours"));
for (const step of range(5)) writer.scalar("loss", 1 / (step + 3), step);
writer.histogram(
  "squares",
  range(100).map((i) => i ** 2 / 7),
  0,
);
writer.text("note", "é **bold**", 0);
images.forEach((image, i) => writer.image(`image${i}`, image, 0));
writer.image("floats", tensor([[0, 0.5, 1]]), 0);
writer.hparams({ lr: 0.001, optimizer: "adam", nesterov: true });
await writer.close();

const script = join(import.meta.dirname, "events.py");
const answer = JSON.parse(
  execFileSync(process.env.TENSORFLOW_PYTHON, [script, folder], { stdio: "pipe" }),
);

test("readScalars gives TensorBoard's points", async () => {
  const series = (await readScalars(folder)).map(({ run, tag, steps, wallTimes, values }) => [
    `${run} ${tag}`,
    Array.from(steps, (step, i) => [step, wallTimes[i], values[i]]),
  ]);
  assert.deepEqual(Object.fromEntries(series), answer.scalars);
  for (const name of ["ours loss", "theirs/keras/validation epoch_mae", "theirs/x train/loss"]) {
    assert.ok(name in answer.scalars, name);
  }
  assert.deepEqual(
    answer.scalars["theirs/restarted loss"].map(([step]) => step),
    range(8),
  );
});

test("readHparams gives TensorBoard's hyperparameters", async () => {
  const runs = (await readHparams(folder)).map(({ run, hparams }) => [run, hparams]);
  assert.deepEqual(Object.fromEntries(runs), answer.hparams);
  assert.deepEqual(answer.hparams.ours, { lr: 0.001, optimizer: "adam", nesterov: true });
  assert.equal(runs.length, 3);
});

test("TensorBoard reads our histograms, text and images", () => {
  const rounded = (buckets) => buckets.flat().map((number) => number.toPrecision(12));
  assert.deepEqual(rounded(answer.histograms.squares), rounded(answer.buckets));
  assert.deepEqual(answer.text, { note: "é **bold**" });
  images.forEach((image, i) => {
    const batch = image.shape.length === 4 ? toArray(image) : [toArray(image)];
    assert.deepEqual(answer.images[`image${i}`], [5, 3, batch]);
  });
  assert.deepEqual(answer.images.floats, [3, 1, [[[0, 127, 255]]]]);
});
