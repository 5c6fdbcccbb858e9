// URLs, against a server on loopback that behaves well or badly.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { slice, tensor } from "tensorproto";
import { open, toNpy, writeRecords } from "tensorproto/files";
import { concat } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { list, readAll, sample } from "./support.js";

const matrix = tensor(
  Float32Array.from({ length: 500_000 }, (_, i) => i),
  { shape: [500, 1000] },
);

/** What `state` says at the time of a request decides the answer. */
async function serve(context, state = {}) {
  Object.assign(state, { sent: 0, requests: [] });
  state.bytesAt ??= () => (state.bytes ??= toNpy(matrix));
  const server = createServer((request, response) => {
    state.requests.push(request.url);
    const bytes = state.bytesAt(decodeURIComponent(request.url.replace(/\?.*/, "")));
    if (!bytes || state.status) return response.writeHead(state.status ?? 404).end();
    const [, first, last] = /bytes=(\d+)-(\d+)/.exec(request.headers.range) ?? [];
    const isRange = first !== undefined && !state.ignoresRanges;
    const start = isRange ? Number(first) + (state.shift ?? 0) : 0;
    const end = isRange
      ? Math.min(Number(last) + 1, bytes.length, start + (state.most ?? Infinity))
      : bytes.length;
    if (isRange && start >= bytes.length) return response.writeHead(416).end();
    response.writeHead(isRange ? 206 : 200, {
      etag: `"${state.version ?? 1}"`,
      "content-length": end - start,
      ...(isRange &&
        !state.hidesRange && { "content-range": `bytes ${start}-${end - 1}/${bytes.length}` }),
    });
    state.sent += end - start;
    if (state.breaks) response.write(bytes.subarray(start, start + 9), () => response.destroy());
    else response.end(bytes.subarray(start, end));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close().closeAllConnections());
  return [new URL(`http://127.0.0.1:${server.address().port}/a.npy`), state];
}

test("only the ranges that are needed are fetched", async (context) => {
  const [url, state] = await serve(context);
  const [entry] = await list(url);
  assert.deepEqual(await entry.read({ slice: "[400]" }), slice(matrix, "[400]"));
  assert.ok(state.sent < 300_000, `${state.sent} bytes were sent`);
});

for (const [what, behaviour] of Object.entries({
  "ignores ranges": { ignoresRanges: true },
  "gives less than was asked for": { most: 50_000 },
  "does not show the range": { hidesRange: true },
})) {
  test(`a server that ${what} gives the right bytes`, async (context) => {
    const [url] = await serve(context, { ...behaviour });
    assert.deepEqual(await readAll(url), [matrix]);
  });
}

test("a server that starts to ignore ranges gives the right bytes", async (context) => {
  const [url, state] = await serve(context);
  const [entry] = await list(url);
  state.ignoresRanges = true;
  assert.deepEqual(await entry.read({ slice: "[300:]" }), slice(matrix, "[300:]"));
});

for (const [what, change, pattern] of [
  ["fails", { status: 503 }, /503/],
  ["breaks off", { breaks: true }, /could not read/],
  ["gives another range", { shift: 4 }, /not give the range/],
  ["has changed the file", { version: 2 }, /has changed/],
  ["has cut the file", { bytes: toNpy(tensor([1])) }, /open it again/],
  ["has a longer file", { bytes: toNpy(tensor(new Int32Array(600_000))) }, /has changed/],
]) {
  test(`a server that ${what} gives IO_ERROR`, async (context) => {
    const [url, state] = await serve(context);
    const [entry] = await list(url);
    Object.assign(state, change);
    await assert.rejects(entry.read({ slice: "[300:]" }), failsWith("IO_ERROR", pattern));
  });
}

test("a log that has grown on the server goes on working", async (context) => {
  const [url, state] = await serve(context, { bytes: writeRecords([matrix]) });
  const file = await open(url);
  Object.assign(state, { bytes: concat(state.bytes, writeRecords(["more"])), version: 2 });
  assert.deepEqual(await (await file.get("")).read(), matrix);
});

test("a missing file is NOT_FOUND, and its message leaves out the query", async (context) => {
  const [url] = await serve(context, { status: 404 });
  await assert.rejects(open(new URL("?key=secret", url)), failsWith("NOT_FOUND", /404.*a\.npy"$/));
});

test("a model's other files are found beside it, with the same query", async (context) => {
  const isFile = (path) => existsSync(path) && statSync(path).isFile();
  const bytesAt = (path) => isFile(sample(path)) && readFileSync(sample(path));
  const [url, state] = await serve(context, { bytesAt });
  for (const path of [
    "saved_model/tf2/",
    "checkpoint_v2/sharded/ckpt",
    "checkpoint_v1/sharded/model.ckpt-00000-of-00002",
  ]) {
    assert.deepEqual(await readAll(new URL(`/${path}?key=1`, url)), await readAll(sample(path)));
  }
  assert.ok(state.requests.every((address) => address.endsWith("?key=1")));
});
