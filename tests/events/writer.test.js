import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inflateSync } from "node:zlib";
import { tensor, toArray } from "tensorproto";
import { createSummaryWriter, readHparams, readScalars } from "tensorproto/events";
import { open } from "tensorproto/files";
import { texts } from "../examples/support.js";
import { fixture } from "../support/corpus.js";
import { failsWith } from "../support/errors.js";
import { brief, logFolder } from "./support.js";

test("what is logged reads back", async () => {
  const folder = join(logFolder(), "new/run");
  const png = new Uint8Array(readFileSync(fixture("logs/image.png")));
  const writer = createSummaryWriter(folder);
  writer.scalar("loss", 0.5, 1);
  writer.scalar("loss", 1e300, 2n);
  writer.hparams({ lr: 0.1, name: "é", decay: false });
  writer.histogram("spread", [0, 1, 30, 30, NaN], 1);
  writer.histogram("same", Float32Array.of(2, 2), 1);
  writer.text("note", "**hi**", 1);
  writer.image("file", png, 1);
  writer.image("pixels", tensor([[-1, 0.5, 2]]), 1);
  await writer.close();

  assert.deepEqual(brief(await readScalars(folder)), [". loss 1=0.5 2=Infinity"]);
  assert.deepEqual(await readHparams(folder), [
    { run: ".", hparams: { lr: 0.1, name: "é", decay: false } },
  ]);
  const file = await open(writer.path);
  const read = async (name) => (await file.get(name)).read();
  const spread = toArray(await read("spread"));
  assert.deepEqual([spread.length, spread[1], spread[29]], [30, [1, 2, 1], [29, 30, 2]]);
  assert.deepEqual(toArray(await read("same")).at(-1), [2, 2, 2]);
  assert.deepEqual(texts((await read("note")).data), ["**hi**"]);
  assert.deepEqual((await read("file")).data[2], png);
  const [width, height, made] = (await read("pixels")).data;
  assert.deepEqual(texts([width, height]), ["3", "1"]);
  assert.deepEqual([...inflateSync(made.subarray(41))], [0, 0, 127, 255]);
});

test("a later writer continues the run", async () => {
  const folder = logFolder();
  for (let step = 0; step < 12; step++) {
    const writer = createSummaryWriter(folder);
    writer.scalar("x", step, step);
    await writer.close();
  }
  assert.equal((await readScalars(folder))[0].steps.length, 12);
});

test("what was logged survives a kill", async () => {
  const folder = logFolder();
  const script = `
    import { createSummaryWriter } from "tensorproto/events";
    const writer = createSummaryWriter(process.argv[1]);
    writer.scalar("x", 1, 1);
    await writer.flush();
    writer.scalar("x", 2, 2);
    process.kill(process.pid, "SIGKILL");`;
  const options = { cwd: import.meta.dirname };
  const { signal } = spawnSync(
    process.execPath,
    ["--input-type=module", "-e", script, folder],
    options,
  );
  assert.equal(signal, "SIGKILL");
  assert.deepEqual(brief(await readScalars(folder)), [". x 1=1 2=2"]);
});

test("bad arguments are refused, and write nothing", async () => {
  const folder = logFolder();
  const writer = createSummaryWriter(folder);
  const before = readFileSync(writer.path);
  assert.throws(() => writer.scalar("x", 1), failsWith("INVALID_ARGUMENT", /step/));
  assert.throws(() => writer.scalar("x", "1", 1), failsWith("INVALID_ARGUMENT"));
  assert.throws(() => writer.hparams({ layers: [1] }), failsWith("INVALID_ARGUMENT", /"layers"/));
  assert.throws(() => writer.image("x", new Uint8Array(99), 1), failsWith("WRONG_FORMAT", /PNG/));
  assert.throws(() => writer.image("x", tensor([1]), 1), failsWith("INVALID_SHAPE"));
  await Promise.all([writer.flush(), writer.close(), writer.close()]);
  assert.throws(() => writer.scalar("x", 1, 1), failsWith("INVALID_ARGUMENT", /closed/));
  assert.deepEqual(readFileSync(writer.path), before);
  writeFileSync(join(folder, "file"), "");
  assert.throws(() => createSummaryWriter(join(folder, "file/run")), failsWith("IO_ERROR"));
});
