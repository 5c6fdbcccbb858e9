// Servers on loopback that fail for a moment, redirect, or answer in unusual but legal ways.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { slice, tensor } from "tensorproto";
import { readDataSetInfo } from "tensorproto/examples";
import { open, readRecords, toNpy, writeRecords } from "tensorproto/files";
import { run } from "../cli/support.js";
import { collect, range } from "../examples/support.js";
import { failsWith } from "../support/errors.js";
import { aCase, list, readAll, sample } from "./support.js";

const matrix = tensor(Float32Array.from(range(200_000)), { shape: [200, 1000] });
const npy = toNpy(matrix);

/** Gives the status, headers and body of a well-behaved server's answer. */
function answerTo({ headers }, bytes) {
  const [, first, last] = /bytes=(\d+)-(\d*)/.exec(headers.range) ?? [];
  if (first === undefined) return [200, { etag: '"1"', "content-length": bytes.length }, bytes];
  const part = bytes.subarray(Number(first), last ? Number(last) + 1 : undefined);
  const where = `bytes ${first}-${Number(first) + part.length - 1}/${bytes.length}`;
  return [206, { etag: '"1"', "content-length": part.length, "content-range": where }, part];
}

/** `state.fault` may answer in the server's place, and then returns something. */
async function serve(context, bytesAt = () => npy) {
  const state = { requests: [] };
  const server = createServer((request, response) => {
    state.requests.push(request);
    const bytes = bytesAt(request.url);
    if (!bytes) return response.writeHead(404).end();
    const [status, headers, body] = answerTo(request, bytes);
    if (state.fault?.(response, { request, status, headers, body })) return;
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close().closeAllConnections());
  return [new URL(`http://127.0.0.1:${server.address().port}/a.npy`), state];
}

const times =
  (count, fault) =>
  (...args) =>
    count-- > 0 && fault(...args);
const refuse = (status, headers) => (response) => response.writeHead(status, headers).end();
const breakOff = (response, { status, headers, body }) => {
  response.writeHead(status, headers).write(body.subarray(0, 30_000), () => response.destroy());
  return true;
};

describe("a server", { concurrency: true }, () => {
  for (const [what, fault] of Object.entries({
    "answers 503": refuse(503),
    "answers 429": refuse(429, { "retry-after": "0" }),
    "resets the connection": (response) => response.destroy(),
    "breaks off": breakOff,
  })) {
    test(`that ${what} twice is asked again`, async (context) => {
      const [url, state] = await serve(context);
      state.fault = times(2, fault);
      const [entry] = await list(url);
      state.fault = times(2, fault);
      assert.deepEqual(await entry.read(), matrix);
    });
  }

  test("is left alone for as long as Retry-After says", async (context) => {
    const [url, state] = await serve(context);
    const asked = [];
    state.fault = (response) =>
      asked.push(Date.now()) === 1 && refuse(503, { "retry-after": "1" })(response);
    await open(url);
    assert.ok(asked[1] - asked[0] >= 990, `${asked[1] - asked[0]} ms`);
    state.fault = refuse(429, { "retry-after": "3600" });
    await assert.rejects(open(url), failsWith("IO_ERROR", /429/));
  });

  test("that breaks off a data set is asked for the rest, unless it has changed", async (context) => {
    const records = range(5).map((i) => new Uint8Array(20_000).fill(i));
    const [url, state] = await serve(context, () => writeRecords(records));
    state.fault = times(2, breakOff);
    assert.deepEqual(await collect(readRecords(url)), records);
    state.fault = (response, answer) => {
      if (answer.status === 206) answer.headers.etag = '"2"';
      else return breakOff(response, answer);
    };
    await assert.rejects(collect(readRecords(url)), failsWith("IO_ERROR", /has changed/));
  });

  test("that has failed for a while spoils no shard", async (context) => {
    const folder = "checkpoint_v2/sharded";
    const [url, state] = await serve(
      context,
      (path) =>
        path !== "/ckpt" && /ckpt\.(index|data)/.test(path) && readFileSync(sample(folder + path)),
    );
    state.fault = (response, { request }) =>
      /data/.test(request.url) && refuse(503, { "retry-after": "0" })(response);
    const file = await open(new URL("/ckpt.index", url));
    const readEach = async () => Promise.all((await collect(file)).map((entry) => entry.read()));
    await assert.rejects(readEach(), failsWith("IO_ERROR", /503/));
    state.fault = undefined;
    assert.deepEqual(await readEach(), await readAll(sample(`${folder}/ckpt`)));
  });

  test("may answer 200, in chunks, compressed and with a weak tag, in mid-read", async (context) => {
    const [url, state] = await serve(context);
    const [entry] = await list(url);
    const headers = { etag: 'W/"1"', "content-encoding": "gzip" };
    state.fault = (response) => response.writeHead(200, headers).end(gzipSync(npy));
    assert.deepEqual(await entry.read({ slice: "[150:]" }), slice(matrix, "[150:]"));
    state.fault = refuse(403);
    await assert.rejects(entry.read(), failsWith("IO_ERROR", /403/));
  });

  test("that redirects is left alone until its target has expired", async (context) => {
    const [target, store] = await serve(context);
    const [url, front] = await serve(context);
    front.fault = refuse(302, { location: target.href });
    Object.assign(url, { username: "me", password: "pässword" });
    const [entry] = await list(url);
    assert.deepEqual([await entry.read(), front.requests.length], [matrix, 2]);
    for (const expire of [refuse(403), (response) => response.destroy()]) {
      await entry.read();
      const before = front.requests.length;
      store.fault = times(1, expire);
      assert.deepEqual([await entry.read(), front.requests.length], [matrix, before + 1]);
    }
    const basic = `Basic ${Buffer.from("me:pässword").toString("base64")}`;
    assert.equal(front.requests[0].headers.authorization, basic);
    assert.ok(store.requests.every(({ headers }) => !headers.authorization));
  });

  test("that signs a redirect for one range is never asked there for another", async (context) => {
    const [target, store] = await serve(context);
    const [url, front] = await serve(context);
    front.fault = (response, { request }) =>
      refuse(302, { location: `${target}?${request.headers.range ?? "any"}` })(response);
    const [entry] = await list(url);
    assert.deepEqual(await entry.read({ slice: "[150:]" }), slice(matrix, "[150:]"));
    assert.deepEqual(await entry.read(), matrix);
    for (const { url, headers } of store.requests) {
      assert.ok(["any", headers.range].includes(url.split("?")[1]), `${url} for ${headers.range}`);
    }
    assert.equal(front.requests.length, 2);
  });

  test("whose redirects each serve once is asked for every range", async (context) => {
    const [target, store] = await serve(context);
    const [url, front] = await serve(context);
    front.fault = (response) =>
      refuse(302, { location: `${target}?${front.requests.length}` })(response);
    const used = new Set();
    store.fault = (response, { request }) =>
      used.size === used.add(request.url).size && response.destroy();
    const [entry] = await list(url);
    assert.deepEqual([await entry.read(), await entry.read()], [matrix, matrix]);
    assert.equal(store.requests.length - used.size, 1);
  });

  test("that sends its index.html for a missing file gives no labels", async (context) => {
    const folder = aCase("data-sets/tfds/shapes/1.0.0");
    const page = Buffer.from("<!doctype html>\n<title>An app</title>\n");
    const [url] = await serve(context, (path) =>
      path.endsWith(".json") ? readFileSync(folder + path) : page,
    );
    assert.notDeepEqual((await readDataSetInfo(folder)).labels, {});
    assert.deepEqual((await readDataSetInfo(new URL("/", url))).labels, {});
  });

  test("is asked through the option fetch, whose headers reach no other host", async (context) => {
    const [target, store] = await serve(context);
    const [url, front] = await serve(context);
    front.fault = refuse(307, { location: target.href });
    const withToken = (address, init) =>
      fetch(address, { ...init, headers: { ...init.headers, authorization: "token" } });
    assert.deepEqual(await readAll(url, { fetch: withToken }), [matrix]);
    assert.ok(front.requests.every(({ headers }) => headers.authorization === "token"));
    assert.ok(store.requests.every(({ headers }) => !headers.authorization));
  });

  test("that spells a slash as %2F has a model's files found beside it", async (context) => {
    const [url] = await serve(context, (path) => {
      const [, name] = /^\/o\/sm%2F((?:variables%2F)?[\w.-]+)\?alt=media$/.exec(path) ?? [];
      const isThere = /saved_model.pb$|variables\.(index|data)/.test(name);
      return isThere && readFileSync(sample(`saved_model/tf2/${decodeURIComponent(name)}`));
    });
    const model = new URL("/o/sm%2Fsaved_model.pb?alt=media", url);
    assert.deepEqual(await readAll(model), await readAll(sample("saved_model/tf2")));
  });

  test("that holds a TensorFlow Datasets folder gives a split", async (context) => {
    const folder = aCase("data-sets/tfds/shapes/1.0.0");
    const [url] = await serve(context, (path) => readFileSync(folder + path));
    assert.equal((await collect(readRecords(new URL("/", url), { split: "test" }))).length, 5);
  });

  test("that is down is named without the password or the query", async (context) => {
    const [url, state] = await serve(context);
    state.fault = (response) => response.destroy();
    const secret = new URL(`http://me:hunter2@${url.host}/a.npy?key=hunter2`);
    for (const source of [secret, secret.href]) {
      await assert.rejects(
        open(source),
        ({ message }) => /a\.npy|:\/\/127/.test(message) && !/hunter2/.test(message),
      );
    }
  });
});

test("the command shows no password or query", () => {
  const { status, err } = run(["ls", "http://me:hunter2@[broken/a.npy?key=hunter2"]);
  assert.deepEqual([status, /hunter2/.test(err), /a\.npy/.test(err)], [2, false, true]);
});
