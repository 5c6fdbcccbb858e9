import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { gunzipSync, inflateSync } from "node:zlib";
import { encode, tensor } from "tensorproto";
import { createRecordWriter } from "tensorproto/files";
import { scratchFolder } from "../files/support.js";
import { concat, utf8 } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { Random } from "../support/random.js";
import { fileOf, range } from "./support.js";

const scratch = scratchFolder();
const newFolder = () => mkdtempSync(join(scratch, "out"));
const random = new Random(2);
const records = [0, 1, 9000, 700_000, ...range(3000).map((i) => i % 300)].map(random.bytes);
const expected = Buffer.from(fileOf(records));

test("a file is written plain or compressed, whether or not each write is awaited", async () => {
  const forms = [
    ["plain", undefined, (bytes) => bytes],
    ["a", "gzip", gunzipSync],
    ["b", "zlib", inflateSync],
    ["c.gz", undefined, gunzipSync],
  ];
  for (const [name, compression, inflate] of forms) {
    const path = join(newFolder(), name);
    const writer = createRecordWriter(path, { compression });
    for (const record of records) {
      const written = writer.write(record);
      if (compression) await written;
    }
    await writer.close();
    assert.ok(inflate(readFileSync(path)).equals(expected), name);
  }
});

test("records are copied at once, and may be text or tensors", async () => {
  const chunks = [];
  const writer = createRecordWriter(new WritableStream({ write: (chunk) => chunks.push(chunk) }));
  const reused = Uint8Array.of(1);
  const writes = [writer.write(reused), writer.write("é"), writer.write(tensor(2))];
  reused[0] = 9;
  await assert.rejects(writer.write(7), failsWith("INVALID_ARGUMENT"));
  await Promise.all([...writes, writer.close(), writer.close()]);
  assert.deepEqual(concat(chunks), fileOf([Uint8Array.of(1), utf8("é"), encode(tensor(2))]));
  await assert.rejects(writer.write("late"), failsWith("INVALID_ARGUMENT", /closed/));
});

test("a file appears whole or not at all", async () => {
  const folder = newFolder();
  const path = join(folder, "data");
  writeFileSync(path, "old");
  const writer = createRecordWriter(path);
  for (const record of records) await writer.write(record);
  assert.equal(readFileSync(path, "utf8"), "old");
  await writer.abort();
  await assert.rejects(writer.close(), failsWith("INVALID_ARGUMENT", /aborted/));
  assert.deepEqual([readdirSync(folder), readFileSync(path, "utf8")], [["data"], "old"]);
  await assert.rejects(createRecordWriter(join(folder, "no/such")).close(), failsWith("IO_ERROR"));
});

test("a slow target holds the writer back, and a failed one stops it", async () => {
  for (const compression of [undefined, "gzip"]) {
    let fail;
    const stuck = new WritableStream({ write: () => new Promise((_, reject) => (fail = reject)) });
    const writer = createRecordWriter(stuck, { compression });
    let accepted = 0;
    const writing = (async () => {
      for (; ; accepted++) await writer.write(records[3]);
    })();
    while (!fail) await setTimeout(5);
    await setTimeout(100);
    assert.ok(accepted < 6, `${accepted}`);
    fail(new Error("no space"));
    await assert.rejects(writing, failsWith("IO_ERROR", /no space/));
    await assert.rejects(writer.close(), failsWith("IO_ERROR", /no space/));
  }
});
