// What is left on the disk when a writer is interrupted, forgotten or cannot finish.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { tensor } from "tensorproto";
import { createRecordWriter, readRecords, writeRecords, writeTensors } from "tensorproto/files";
import { logFolder as folderOf } from "../events/support.js";
import { collect, range, texts } from "../examples/support.js";
import { failsWith } from "../support/errors.js";

const contentsOf = (folder) =>
  fs.readdirSync(folder).map((name) => [name, fs.readFileSync(join(folder, name))]);

/** The arguments of a process that has written 100,000 records and not closed their writer. */
const writing = (folder, rest) => [
  "--input-type=module",
  "-e",
  `import { createRecordWriter } from "tensorproto/files";
   const writer = createRecordWriter(${JSON.stringify(join(folder, "a.tfrecord"))});
   for (let i = 0; i < 100_000; i++) await writer.write("record");
   ${rest}`,
];
const options = { cwd: import.meta.dirname, encoding: "utf8" };

test(
  "a signal ends a process that has signal-exit loaded too",
  { skip: process.platform === "win32" },
  async () => {
    const waiting = `(await import("signal-exit")).onExit(() => {}); console.log(); setTimeout(() => {}, 6e4);`;
    const interrupt = async (signal) => {
      const folder = folderOf();
      const child = spawn(process.execPath, writing(folder, waiting), options);
      await once(child.stdout, "data");
      child.kill(signal);
      assert.deepEqual([await once(child, "close"), contentsOf(folder)], [[null, signal], []]);
    };
    await Promise.all(["SIGINT", "SIGTERM"].map(interrupt));
  },
);

test("a process that ends with a writer open says what is lost", () => {
  const folder = folderOf();
  const { stderr } = spawnSync(process.execPath, writing(folder, ""), options);
  assert.match(stderr, /a\.tfrecord.*100000 records are lost/);
  assert.deepEqual(contentsOf(folder), []);
  assert.equal(
    spawnSync(process.execPath, writing(folder, "await writer.close()"), options).stderr,
    "",
  );
});

test("a checkpoint whose files cannot all be replaced stays as it was", async (context) => {
  const rename = fs.renameSync;
  for (const hasOld of [true, false]) {
    for (const failing of hasOld ? [1, 2, 3] : [1, 2]) {
      const folder = folderOf();
      if (hasOld) await writeTensors(join(folder, "ckpt"), { w: tensor([1]) });
      const before = contentsOf(folder);
      let calls = 0;
      const held = context.mock.method(fs, "renameSync", (...paths) => {
        if (++calls === failing) throw new Error("EPERM: operation not permitted, rename");
        rename(...paths);
      });
      const writes = writeTensors(join(folder, "ckpt"), { w: tensor([2, 3]) });
      await assert.rejects(writes, failsWith("IO_ERROR", /not permitted/));
      held.mock.restore();
      assert.deepEqual(contentsOf(folder), before);
    }
  }
});

test("an ending in capitals still means gzip", async () => {
  const path = join(folderOf(), "OUT.TFRECORD.GZ");
  const writer = createRecordWriter(path);
  await writer.write("a");
  await writer.close();
  assert.deepEqual(new Uint8Array(gunzipSync(fs.readFileSync(path))), writeRecords(["a"]));
});

test("shards take the records in turn, and appear together", async () => {
  const folder = folderOf();
  const writer = createRecordWriter(join(folder, "train.tfrecord.gz"), { shards: 3 });
  const records = range(2000).map((i) => String(i).padEnd(1000));
  for (const record of records) await writer.write(record);
  assert.ok(fs.readdirSync(folder).every((name) => name.startsWith(".")));
  await writer.close();
  assert.deepEqual(
    fs.readdirSync(folder),
    range(3).map((shard) => `train-0000${shard}-of-00003.tfrecord.gz`),
  );
  assert.deepEqual(texts(await collect(readRecords(folder, { interleave: 3 }))), records);
  assert.throws(
    () => createRecordWriter(new WritableStream(), { shards: 2 }),
    failsWith("INVALID_ARGUMENT"),
  );
});
