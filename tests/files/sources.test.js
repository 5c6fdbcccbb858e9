// Folders, lists, globs and streams, and files that change while they are open.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  createReadStream,
  mkdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { Readable } from "node:stream";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { tensor, toArray } from "tensorproto";
import { groupFiles, open, toNpy, writeRecords } from "tensorproto/files";
import { failsWith } from "../support/errors.js";
import { filesOf, list, listUntilFault, readAll, sample, scratchFolder } from "./support.js";

const scratch = scratchFolder();
const posix = { skip: process.platform === "win32" };
let folders = 0;

function folderOf(files) {
  const folder = join(scratch, String(folders++));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

const shard = (value) => writeRecords([tensor([value])]);
const filesIn = async (source) => (await list(source)).map(({ file }) => file);

describe("a folder of many files", () => {
  const folder = folderOf({
    "part-10.gz": gzipSync(shard(10)),
    "part-2.gz": gzipSync(shard(2)),
    "more/a.npy": toNpy(tensor([7])),
    "README.md": "# Data\n",
    "info.json": '{ "splits": 2 }',
    ".hidden": shard(0),
  });
  const all = ["more/a.npy", "part-2.gz", "part-10.gz"];

  test("lists in natural order, at any depth, and says what it passed over", async () => {
    const file = await open(folder);
    assert.equal(file.format, "folder");
    assert.deepEqual(await filesIn(folder), all);
    assert.deepEqual(await filesIn(filesOf(folder)), all);
    assert.deepEqual((await readAll(folder)).map(toArray), [[7], [2], [10]]);
    const { records, skipped } = await file.summary();
    assert.deepEqual([records, skipped.map((each) => each.file)], [2, ["README.md", "info.json"]]);
    assert.deepEqual(toArray(await (await file.get("", { file: "part-10.gz" })).read()), [10]);
  });

  test("is narrowed by a glob, and a list keeps its order", async () => {
    assert.deepEqual(await filesIn(join(folder, "*.gz")), ["part-2.gz", "part-10.gz"]);
    assert.deepEqual(await filesIn(join(folder, "**/*.{npy,gz}")), all);
    const listed = ["part-10.gz", "more", "part-10.gz"].map((name) => join(folder, name));
    assert.deepEqual(await filesIn(listed), ["part-10.gz", "more/a.npy"]);
    assert.equal((await open(join(folder, "m*/?.npy"))).format, "npy");
    await assert.rejects(open(join(folder, "*.xz")), failsWith("NOT_FOUND", /\*\.xz/));
  });

  test("takes a path that exists as that path", async () => {
    const odd = folderOf({ "[1]/a[b]": shard(1), "[1]/ab": shard(2), "1/ab": shard(3) });
    assert.deepEqual((await readAll(join(odd, "[1]/a[b]"))).map(toArray), [[1]]);
    assert.deepEqual(await filesIn(join(odd, "[1]/a*")), ["a[b]", "ab"]);
  });

  test("lists the files after a bad one, and then throws", async () => {
    const { entries, fault } = await listUntilFault(
      folderOf({ a: shard(1).subarray(0, 20), b: shard(2) }),
    );
    assert.deepEqual(
      entries.map(({ file }) => file),
      ["b"],
    );
    failsWith("TRUNCATED", /^"a": record 0/)(fault);
  });

  test("of only other kinds is refused", async () => {
    const other = folderOf({ "a.md": "words", "b.pdf": "%PDF-1.7" });
    await assert.rejects(list(other), failsWith("WRONG_FORMAT", /"a.md", "b.pdf"/));
  });

  test("is not entered twice through a link", posix, async () => {
    const looped = folderOf({ a: shard(1), b: shard(2) });
    symlinkSync(".", join(looped, "again"));
    assert.deepEqual(await filesIn(looped), ["a", "b"]);
  });

  test("reports progress through all its files", async () => {
    const parts = [];
    await list(folder, { onProgress: (done, total) => parts.push(done / total) });
    assert.deepEqual(
      parts,
      parts.toSorted((a, b) => a - b),
    );
    assert.equal(parts.at(-1), 1);
  });
});

describe("groupFiles", () => {
  const folder = folderOf({ "data-00000-of-00002": shard(1), "data-00001-of-00002": shard(2) });
  cpSync(sample("saved_model/tf2"), join(folder, "model"), { recursive: true });
  cpSync(sample("checkpoint_v1/sharded"), join(folder, "v1"), { recursive: true });
  cpSync(sample("checkpoint_v2/partitioned"), join(folder, "v2"), { recursive: true });
  const expected = [
    ["data-00000-of-00002", 1],
    ["data-00001-of-00002", 1],
    ["model", 3],
    ["v1/model.ckpt", 2],
    ["v2/model.ckpt", 3],
    ["v2/model.ckpt.meta", 1],
  ];

  for (const [kind, source] of Object.entries({ paths: folder, Files: filesOf(folder) })) {
    test(`sorts ${kind} into what can each be opened`, async () => {
      const groups = (await groupFiles(source)).filter(({ name }) => name !== "v1/model.ckpt.meta");
      assert.deepEqual(
        groups.map(({ name, files }) => [name, files.length]),
        expected,
      );
      const formats = await Promise.all(
        groups.map(async ({ files }) => (await open(files)).format),
      );
      assert.deepEqual(formats.slice(2, 5), ["saved-model", "checkpoint-v1", "checkpoint-v2"]);
    });
  }

  test("marks what open gives, and names what else belongs to it", async () => {
    const groups = await groupFiles(join(folder, "v2"));
    const [latest, ...others] = groups.filter(({ isDefault }) => isDefault);
    assert.deepEqual([latest.name, others], ["model.ckpt", []]);
    assert.deepEqual(
      latest.extras.map((path) => basename(path)),
      ["model.ckpt.meta", "checkpoint"],
    );
  });

  test("a shell's list of a model's files opens as the model", async () => {
    assert.equal((await open(join(folder, "model/*"))).format, "saved-model");
  });
});

describe("a stream", () => {
  const big = tensor(Float32Array.from({ length: 3 << 20 }, (_, i) => i));
  const path = join(folderOf({ "big.npy": toNpy(big) }), "big.npy");

  test("of Node, of the web or in a Response is read like a file", async () => {
    const streams = [
      () => createReadStream(path),
      () => Readable.toWeb(createReadStream(path)),
      () => new Response(readFileSync(path)),
    ];
    for (const make of streams) {
      const file = await open(make());
      const entry = await file.get("");
      assert.deepEqual(toArray(await entry.read({ slice: "[-2:]" })), [...big.data.slice(-2)]);
      assert.deepEqual(await entry.read(), big);
      await file.close();
    }
  });

  test("that fails, gives text or is aborted is not taken for a short file", async () => {
    const failing = async function* () {
      yield shard(1);
      throw new Error("unplugged");
    };
    await assert.rejects(open(failing()), failsWith("IO_ERROR", /unplugged/));
    await assert.rejects(open(Readable.from(["text"])), failsWith("INVALID_ARGUMENT", /chunk/));
    await assert.rejects(open(new Response("", { status: 500 })), failsWith("IO_ERROR", /500/));
    const stop = new AbortController();
    const stalled = new ReadableStream({
      pull: () => void setImmediate(() => stop.abort("enough")),
    });
    await assert.rejects(open(stalled, { signal: stop.signal }), (reason) => reason === "enough");
  });
});

describe("a file that changes while it is open", () => {
  test("gives IO_ERROR, whether it keeps its size, grows or shrinks", async () => {
    for (const length of [4, 400, 2]) {
      const path = join(folderOf({ "a.npy": toNpy(tensor([1, 2, 3, 4])) }), "a.npy");
      const [entry] = await list(path);
      writeFileSync(path, toNpy(tensor(new Int32Array(length).fill(9))));
      await assert.rejects(entry.read(), failsWith("IO_ERROR", /open it again/));
    }
  });

  test("goes on working if it has only grown", async () => {
    const records = writeRecords(Array.from({ length: 2000 }, (_, i) => tensor([i])));
    const path = join(folderOf({ log: records }), "log");
    const file = await open(path);
    appendFileSync(path, shard(-1));
    assert.deepEqual(toArray(await (await file.get("", { record: 1999 })).read()), [1999]);
  });
});

test("5,000 reads at once need few descriptors", posix, () => {
  const path = join(folderOf({ "a.npy": toNpy(tensor(new Float32Array(20_000))) }), "a.npy");
  const script = `
    const { open } = await import("tensorproto/files");
    const entry = await (await open(process.argv[1])).get("");
    const read = () => entry.read().then(({ shape }) => shape);
    console.log((await Promise.all(Array.from({ length: 5000 }, read))).length);`;
  const node = [process.execPath, "--input-type=module", "-e", script, path];
  const { stdout, stderr } = spawnSync("sh", ["-c", 'ulimit -n 200 && exec "$@"', "sh", ...node]);
  assert.equal(`${stdout}${stderr}`, "5000\n");
});
