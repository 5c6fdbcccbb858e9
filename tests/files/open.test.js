// Sources, options and the life of an open file.
import assert from "node:assert/strict";
import { mkdirSync, renameSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { encode, tensor } from "tensorproto";
import { open, toNpy, writeRecords } from "tensorproto/files";
import { concat } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { constNode } from "./formats.js";
import { list, readAll, readSample, sample, scratchFolder, watched } from "./support.js";

const folder = scratchFolder();
const EVENTS = "events/tf2/events.out.tfevents.0.sample.v2";

describe("a source", () => {
  test("may be any kind of bytes, a Blob, a ByteSource or the file's folder", async () => {
    const bytes = readSample(EVENTS);
    const shifted = concat(Uint8Array.of(0), bytes);
    const sources = [
      bytes.buffer,
      new DataView(shifted.buffer, 1),
      new Blob([bytes]),
      [new File([bytes], "any name")],
      watched("", bytes),
      sample("events/tf2"),
    ];
    const expected = await readAll(sample(EVENTS));
    for (const source of sources) assert.deepEqual(await readAll(source), expected);
  });

  test("never shares memory with a result", async () => {
    const one = tensor(Uint8Array.of(1, 2, 3));
    for (const bytes of [toNpy(one), encode(one), writeRecords([one])].map((b) => Buffer.from(b))) {
      const [entry] = await list(bytes);
      (await entry.bytes())?.fill(0);
      (await entry.read()).data.fill(0);
      const result = await entry.read();
      bytes.fill(0);
      assert.deepEqual(result, one);
    }
  });

  test("that is none of these is refused", async () => {
    const twins = [new File([], "a"), new File([], "a")];
    for (const bad of [
      undefined,
      3,
      {},
      ["a.pb", twins[0]],
      "",
      "https://example.org/a.pb",
      twins,
    ]) {
      await assert.rejects(open(bad), failsWith("INVALID_ARGUMENT"));
    }
    mkdirSync(join(folder, "empty"));
    for (const absent of [join(folder, "no/such.pb"), join(folder, "empty"), [], ["a.pb"]]) {
      await assert.rejects(open(absent), failsWith("NOT_FOUND"));
    }
  });

  test("that is one shard of a data set is opened alone, whatever its name", async () => {
    const home = join(folder, "set");
    mkdirSync(home);
    const names = ["a-00000-of-00002", "a-00001-of-00002"];
    for (const name of names) writeFileSync(join(home, name), writeRecords([name]));
    await assert.rejects(open(join(home, "a")), failsWith("NOT_FOUND", /give "a-\*"/));
    const named = new File([writeRecords(["x"])], "train.data-00000-of-00009");
    for (const shard of [join(home, names[1]), named]) assert.equal((await list(shard)).length, 1);
  });

  test("that fails, or changes, gives IO_ERROR", async () => {
    const failing = { name: "f", size: 9, read: () => Promise.reject(new Error("offline")) };
    await assert.rejects(open(failing), failsWith("IO_ERROR", /"f": offline/));
    const short = { ...failing, read: async () => new Uint8Array(2) };
    await assert.rejects(open(short), failsWith("IO_ERROR"));

    const path = join(folder, "a.npy");
    writeFileSync(path, toNpy(tensor([1, 2])));
    const [entry] = await list(path);
    truncateSync(path, 130);
    await assert.rejects(entry.read(), failsWith("IO_ERROR", /open it again/));
    writeFileSync(`${path}.new`, toNpy(tensor([3, 4])));
    renameSync(`${path}.new`, path);
    await assert.rejects(entry.read(), failsWith("IO_ERROR", /replaced/));
  });
});

describe("an open file", () => {
  test("can be listed again, and twice at once", async () => {
    const file = await open(sample("tfrecord/tensors.tfrecord.gz"));
    const records = async () => {
      const seen = [];
      for await (const { record } of file) seen.push(record);
      return seen;
    };
    const expected = [...Array(19).keys()];
    assert.deepEqual(await Promise.all([records(), records()]), [expected, expected]);
  });

  test("has entries with only the properties that apply", async () => {
    const [entry] = await list(constNode("__proto__", encode(tensor([1]))));
    assert.deepEqual(
      { ...entry },
      { name: "__proto__", source: "const", dtype: "float32", shape: [1] },
    );
  });

  test("gets the first entry of a name that fits the filter, or names the nearest", async () => {
    const events = await open(sample(EVENTS));
    const losses = (await list(sample(EVENTS))).filter(({ name }) => name === "loss");
    assert.equal((await events.get("loss")).record, losses[0].record);
    assert.equal((await events.get("loss", { step: losses[2].step })).record, losses[2].record);
    await assert.rejects(events.get("loss", { step: -1 }), failsWith("NOT_FOUND", /"step":-1/));
    await assert.rejects(events.get("los"), failsWith("NOT_FOUND", /nearest: "loss"/));
    const checkpoint = await open(sample("checkpoint_v2/sharded"));
    await assert.rejects(
      checkpoint.get("bi"),
      failsWith("NOT_FOUND", /nearest: "big", "big\/.ATTR/),
    );
  });

  test("is of no use once it is closed", async () => {
    const file = await open(sample("graph/frozen.pb"));
    const entry = await file.get("cond/offset");
    await file.close();
    await file.close();
    const iterate = () => file[Symbol.asyncIterator]().next();
    for (const use of [() => entry.read(), () => entry.bytes(), () => file.get("x"), iterate]) {
      await assert.rejects(use, failsWith("INVALID_ARGUMENT", /closed/));
    }
  });

  test("reports progress, and stops with a signal's reason", async () => {
    const bytes = writeRecords(Array(50).fill(tensor(new Float32Array(25_000))));
    const calls = [];
    await list(bytes, { onProgress: (done, total) => calls.push(done / total) });
    assert.ok(calls.length > 3 && calls.at(-1) === 1);
    assert.deepEqual(
      calls,
      calls.toSorted((a, b) => a - b),
    );

    const stop = new AbortController();
    const reason = new Error("enough");
    const options = { signal: stop.signal, onProgress: () => stop.abort(reason) };
    await assert.rejects(list(bytes, options), (error) => error === reason);
    await assert.rejects(open(bytes, options), (error) => error === reason);
  });
});
