import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { encode, tensor } from "tensorproto";
import { followEvents, readHparams, readScalars } from "tensorproto/events";
import { fileOf, range } from "../examples/support.js";
import { filesOf, list, sample } from "../files/support.js";
import { concat } from "../support/bytes.js";
import { fixture } from "../support/corpus.js";
import { failsWith } from "../support/errors.js";
import { brief, event, logFolder, pointsOf, simple, tensorValue, timeOf } from "./support.js";

const read = async (source, options) => brief(await readScalars(source, options));

test("TensorFlow's own logs give the scalars that open gives", async () => {
  const all = await readScalars(sample("events"));
  assert.deepEqual([...new Set(all.map(({ run }) => run))], ["tf1", "tf2"]);
  for (const { run, tag, steps, wallTimes, values } of all) {
    const entries = (await list(sample(`events/${run}`))).filter(
      ({ name, step }) => name === tag && step !== undefined,
    );
    const stored = await Promise.all(entries.map(async (entry) => (await entry.read()).data[0]));
    assert.deepEqual([...values], stored);
    assert.deepEqual(
      [...steps],
      entries.map(({ step }) => step),
    );
    assert.deepEqual(
      [...wallTimes],
      entries.map(({ wallTime }) => wallTime),
    );
  }
  assert.deepEqual(await read(fixture("logs/resumed")), [". loss 0=1 1=0.5 2=0.25 3=0.125"]);
});

test("runs are folders, at any depth, and other files are passed over", async () => {
  const folder = logFolder({
    "events.out.tfevents.1": pointsOf("a", [0, 1]),
    "run10/train/events.out.tfevents.1": pointsOf("b", [1, 2]),
    "run2/events.out.tfevents.1": concat(pointsOf("z", [1, 3]), pointsOf("b", [-1, 4])),
    "run2/events.out.tfevents.2.profile-empty": "no events",
    "run2/model.keras": "no events",
  });
  const expected = [". a 0=1", "run2 b -1=4", "run2 z 1=3", "run10/train b 1=2"];
  assert.deepEqual(await read(folder), expected);
  assert.deepEqual(await read(filesOf(folder)), expected);
  assert.deepEqual(await read(folder, { tags: ["z", "none"] }), ["run2 z 1=3"]);
  assert.deepEqual(await read(folder, { tags: /^[az]/g }), [". a 0=1", "run2 z 1=3"]);
  assert.deepEqual(await read(join(folder, "run2/events.out.tfevents.1"), { tags: ["z"] }), [
    ". z 1=3",
  ]);
  await assert.rejects(read(logFolder({ "notes.txt": "" })), failsWith("NOT_FOUND", /tfevents/));
  await assert.rejects(
    read(sample("tfrecord/examples.tfrecord")),
    failsWith("WRONG_FORMAT", /record 0/),
  );
});

test("a restart replaces the points from its first step on, unless they are to be kept", async () => {
  const folder = logFolder({
    "events.out.tfevents.9": concat(
      pointsOf("loss", [1, 9], [2, 8], [3, 7], [4, 6]),
      pointsOf("lr", [4, 1]),
    ),
    "events.out.tfevents.10": pointsOf("loss", [2, 5], [3, 4], [3, 3]),
  });
  assert.deepEqual(await read(folder), [". loss 1=9 2=5 3=3", ". lr 4=1"]);
  const [kept] = await read(folder, { repeats: "keep" });
  assert.equal(kept, ". loss 1=9 2=8 3=7 4=6 2=5 3=4 3=3");
});

test("a tag's first value says whether it is a scalar", async () => {
  const of = (value, dtype, storage) => encode(tensor(value, { dtype }), { storage });
  const file = fileOf([
    event(0, tensorValue("a", of(1), "scalars"), tensorValue("other", of(1)), simple("b", NaN)),
    event(1, tensorValue("a", of(2, "float32", "fields")), tensorValue("other", of(1), "scalars")),
    event(2, tensorValue("a", of(0.1, "float64"))),
    event(3, tensorValue("a", of([4], "int64"))),
    event(4, tensorValue("a", of([5, 6]))),
    event(2 ** 40, tensorValue("a", of(0.5, "bfloat16"))),
  ]);
  assert.deepEqual(await read(file), [`. a 0=1 1=2 2=0.1 3=4 ${2 ** 40}=0.5`, ". b 0=NaN"]);
});

test("a long log, whose plugin is stated only once", async () => {
  const steps = range(30_000);
  const valueAt = (step) =>
    tensorValue("a/rather/long/tag/name", encode(tensor(step)), !step && "scalars");
  const [series] = await readScalars(fileOf(steps.map((step) => event(step, valueAt(step)))));
  assert.deepEqual(series.steps, Float64Array.from(steps));
  assert.deepEqual(series.values, Float64Array.from(steps));
  assert.deepEqual(series.wallTimes, Float64Array.from(steps, timeOf));
});

test("a last record that is still being written is no damage, but a changed one is", async () => {
  const file = pointsOf("x", [1, 1], [2, 2]);
  for (const size of range(file.length)) {
    assert.deepEqual(await read(file.subarray(0, size)), size < file.length / 2 ? [] : [". x 1=1"]);
  }
  const damaged = file.with(15, 99);
  await assert.rejects(read(damaged), failsWith("CHECKSUM_MISMATCH", /record 0/));
  const errors = [];
  assert.deepEqual(await read(damaged, { onDamage: (error) => errors.push(error) }), [". x 2=2"]);
  assert.equal(errors.length, 1);
});

test("hyperparameters, with or without the placeholder tensor", async () => {
  const hparams = { lr: 0.01, opt: "adam" };
  assert.deepEqual(await readHparams(fixture("logs/hparams_without_tensor.tfevents")), [
    { run: ".", hparams },
  ]);
  assert.deepEqual(await readHparams(fixture("logs")), [
    { run: ".", hparams },
    { run: "hparams", hparams },
  ]);
  assert.deepEqual(await readHparams(sample("events")), []);
});

test("followEvents gives what is there, then what is appended, in new files and runs too", async () => {
  const folder = logFolder({ "a/events.out.tfevents.1": pointsOf("x", [1, 10]) });
  const path = join(folder, "a/events.out.tfevents.1");
  const controller = new AbortController();
  const entries = followEvents(folder, { signal: controller.signal, interval: 2 })[
    Symbol.asyncIterator
  ]();
  const next = async () => {
    const { value } = await entries.next();
    return `${value.run} ${value.record} ${value.name} ${value.step}=${(await value.read()).data}`;
  };
  assert.equal(await next(), "a 0 x 1=10");

  // What was read is not read again, so spoiling it goes unnoticed.
  const second = pointsOf("x", [2, 20]);
  writeFileSync(path, concat(new Uint8Array(second.length), second.subarray(0, 20)), {
    flag: "r+",
  });
  setTimeout(() => appendFileSync(path, second.subarray(20)), 30);
  assert.equal(await next(), "a 1 x 2=20");

  rmSync(join(folder, "a"), { recursive: true });
  mkdirSync(join(folder, "b"));
  writeFileSync(join(folder, "b/events.out.tfevents.2"), pointsOf("y", [3, 30]));
  assert.equal(await next(), "b 0 y 3=30");

  setTimeout(() => controller.abort(new Error("enough")), 10);
  await assert.rejects(next(), /enough/);
  await assert.rejects(
    followEvents(join(folder, "none"))[Symbol.asyncIterator]().next(),
    failsWith("NOT_FOUND"),
  );
});
