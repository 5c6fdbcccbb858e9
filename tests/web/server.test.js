import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { fixture } from "../support/corpus.js";
import { eventually, startView } from "../support/inspector.js";

const MATRIX = fixture("files/tensor/matrix_nan_inf.pb");

async function serve(t, ...args) {
  const { url, stop } = await startView([...args, "--no-open"]);
  t.after(stop);
  // Unlike fetch, this sends a path and a Host header just as they are given.
  const get = async (path, options = {}) => {
    const [response] = await once(request(url, { path, ...options }).end(), "response");
    return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
  };
  return { url: new URL(url), get, files: async () => JSON.parse((await get("/files.json")).body) };
}

function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "tensorproto-view-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("serves the page on loopback, under a strict policy", async (t) => {
  const { url, get, files } = await serve(t);
  assert.equal(url.hostname, "127.0.0.1");
  assert.equal(url.search, "");
  const { status, headers, body } = await get("/");
  assert.equal(status, 200);
  assert.match(body.toString(), /<title>Tensor inspector/);
  assert.match(headers["content-security-policy"], /^default-src 'none';.*frame-ancestors 'none'/);
  assert.doesNotMatch(headers["content-security-policy"], /'unsafe-|\*|https?:|data:/);
  assert.deepEqual(await files(), []);
});

test("answers range requests", async (t) => {
  const { get } = await serve(t, MATRIX);
  const bytes = readFileSync(MATRIX);
  const size = bytes.length;
  for (const [range, start, end] of [
    ["bytes=0-0", 0, 1],
    ["bytes=10-19", 10, 20],
    ["bytes=11000-", 11000, size],
    ["bytes=-7", size - 7, size],
    ["bytes=-99999", 0, size],
    ["bytes=11100-99999", 11100, size],
  ]) {
    const { status, headers, body } = await get("/files/0", { headers: { range } });
    assert.equal(status, 206);
    assert.equal(headers["content-range"], `bytes ${start}-${end - 1}/${size}`);
    assert.deepEqual(body, bytes.subarray(start, end));
  }
  for (const range of [`bytes=${size}-`, "bytes=-0"]) {
    assert.equal((await get("/files/0", { headers: { range } })).status, 416);
  }
  for (const range of ["bytes=5-1", "lines=1-2", "bytes=-"]) {
    assert.deepEqual((await get("/files/0", { headers: { range } })).body, bytes);
  }
  const head = await get("/files/0", { method: "HEAD" });
  assert.deepEqual([head.headers["content-length"], head.body.length], [String(size), 0]);
});

test("refuses a foreign Host, other methods and every other path", async (t) => {
  const { url, get } = await serve(t, MATRIX);
  for (const host of [
    "example.com",
    `example.com:${url.port}`,
    "localhost.example.com",
    "127.0.0.1.example",
  ]) {
    for (const path of ["/", "/files.json", "/files/0"]) {
      assert.equal((await get(path, { headers: { host } })).status, 403);
    }
  }
  assert.equal((await get("/", { headers: { host: `localhost:${url.port}` } })).status, 200);
  assert.equal((await get("/files/0", { method: "PUT" })).status, 405);
  for (const path of [
    "/files/1",
    "/files/rgb_image.pb",
    "/../index.js",
    "/%2e%2e/index.js",
    "/assets",
    "/%",
    MATRIX,
  ]) {
    assert.equal((await get(path)).status, 404, path);
  }
});

test("serves just the files that belong to a model or a checkpoint", async (t) => {
  const folder = scratch(t);
  for (const source of ["checkpoint_v2/sharded", "checkpoint_v2/object", "checkpoint_v1/sharded"]) {
    cpSync(fixture(`files/${source}`), folder, { recursive: true });
  }
  cpSync(fixture("files/saved_model/tf2"), join(folder, "model"), { recursive: true });
  for (const name of [
    "notes.txt",
    "model/notes.txt",
    "model/variables/notes.txt",
    "ckpt.index.bak",
  ]) {
    writeFileSync(join(folder, name), "private");
  }
  for (const name of ["data-00000-of-00002", "data-00001-of-00002"]) {
    cpSync(fixture("files/tfrecord/tensors.tfrecord"), join(folder, name));
  }
  const v2 = [0, 1, 2].map((shard) => `ckpt.data-0000${shard}-of-00003`).concat("ckpt.index");
  const v1 = ["model.ckpt-00000-of-00002", "model.ckpt-00001-of-00002"];
  const model = [
    "saved_model.pb",
    "variables/variables.data-00000-of-00001",
    "variables/variables.index",
  ].map((name) => `model/${name}`);
  for (const [path, expected] of [
    ["ckpt", v2],
    ["ckpt.index", v2],
    [v2[1], v2],
    [v1[1], v1],
    [".", v1],
    ["model", model],
    ["model/saved_model.pb", model],
    ["data-00001-of-00002", ["data-00001-of-00002"]],
    ["data-*", ["data-00000-of-00002", "data-00001-of-00002"]],
  ]) {
    const { files } = await serve(t, join(folder, path));
    assert.deepEqual((await files()).map(({ name }) => name).sort(), expected, path);
  }
});

test("serves a training folder's logs with its checkpoint, and new ones at new addresses", async (t) => {
  const folder = join(scratch(t), "training");
  cpSync(fixture("files/checkpoint_v2/grid"), folder, { recursive: true });
  cpSync(fixture("files/events/tf1"), join(folder, "train"), { recursive: true });
  const { files } = await serve(t, folder);
  const before = await files();
  assert.deepEqual(
    before.map(({ name }) => name),
    [
      "training/ckpt.index",
      "training/ckpt.data-00000-of-00001",
      "training/train/events.out.tfevents.0.sample",
    ],
  );
  cpSync(fixture("files/events/tf1"), join(folder, "eval"), { recursive: true });
  const after = await files();
  assert.deepEqual(
    after.filter(({ name }) => !name.includes("/eval/")),
    before,
  );
  assert.equal(new Set(after.map(({ url }) => url)).size, 4);
});

test("follows a file that grows, and outlives one that goes", async (t) => {
  const path = join(scratch(t), "log");
  writeFileSync(path, "");
  const { get, files } = await serve(t, path);
  assert.equal((await get("/files/0")).status, 200);
  writeFileSync(path, "12345");
  assert.equal((await files())[0].size, 5);
  rmSync(path);
  assert.equal((await get("/files/0")).status, 404);
  assert.equal((await get("/")).status, 200);
});

test("takes the port asked for, and says when it or the file is not to be had", async (t) => {
  const first = await startView(["--no-open"]);
  t.after(first.stop);
  const { port } = new URL(first.url);
  await assert.rejects(startView(["--no-open", "--port", port]), /port \d+: it is in use/);
  await assert.rejects(startView(["--no-open", "absent.pb"]), /no file.*absent\.pb/);
  await assert.rejects(startView(["--no-open", "-"]), /standard input: save it first/);
  await assert.rejects(startView(["--no-open", first.url]), /a URL: download them first/);
  await first.stop();
  assert.equal((await serve(t, "--port", port)).url.port, port);
});

test(
  "hands the address to the system's browser",
  { skip: process.platform === "win32" },
  async (t) => {
    const folder = scratch(t);
    for (const opener of ["xdg-open", "open"]) {
      writeFileSync(join(folder, opener), `#!/bin/sh\necho "$1" >> "${folder}/opened"\n`, {
        mode: 0o755,
      });
    }
    const env = { ...process.env, PATH: folder };
    t.after((await startView([MATRIX, "--no-open"], { env })).stop);
    const { url, stop } = await startView([MATRIX], { env });
    t.after(stop);
    await eventually(() => readFileSync(join(folder, "opened"), "utf8"), `${url}\n`);
  },
);
