import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { ENTRY_NAMES } from "../../tools/package/entries.js";
import { root } from "../../tools/run.js";
import { fixture } from "../support/corpus.js";
import { install, installPacked, run, scratchProjects } from "../support/packed.js";
import { EXPECTED } from "./app/exercise.js";

const tool = (name) => join(root, "node_modules/.bin", name);

function assertWorks(app) {
  assert.equal(run(app, process.execPath, "script.js").trim(), EXPECTED);
  const required = `
    for (const name of ${JSON.stringify(ENTRY_NAMES)}) require(name);
    const core = require("tensorproto");
    import("tensorproto").then(({ decode }) => decode === core.decode && console.log(require("./exercise.js").exercise(core)));`;
  assert.equal(
    run(app, process.execPath, "--input-type=commonjs", "-e", required).trim(),
    EXPECTED,
  );
  assert.match(
    run(app, join(app, "node_modules/.bin/tensorproto"), fixture("files/tensor/rgb_image.pb")),
    /uint8 +\[90, 133, 3\]/,
  );
  assert.ok(existsSync(join(app, "node_modules/tensorproto/dist/web/index.html")));
}

test("from the tarball", async (t) => {
  const { app, tarball, printed } = installPacked();
  await t.test("import, require and the command work", () => assertWorks(app));
  await t.test("npm does not warn of an install script", () =>
    assert.doesNotMatch(printed, /script/i),
  );
  await t.test("the command writes and reads Parquet with the installed libraries", () => {
    const command = join(app, "node_modules/.bin/tensorproto");
    writeFileSync(join(app, "in.jsonl"), '{"x":1}\n{"x":2}\n');
    run(app, command, "convert", "in.jsonl", "a.tfrecord");
    run(app, command, "convert", "a.tfrecord", "a.parquet");
    run(app, command, "convert", "a.parquet", "b.tfrecord");
    assert.equal(run(app, command, "records", "b.tfrecord", "--count"), "2\n");
  });
  await t.test("a stack trace names our functions, under import and in Jest's build", () => {
    for (const folder of ["dist", "dist/cjs"]) {
      const failing = `
        const { decode } = require("./node_modules/tensorproto/${folder}/entry/index.js");
        try { decode(0); } catch ({ stack }) { console.log(stack); }`;
      const stack = run(app, process.execPath, "--input-type=commonjs", "-e", failing);
      assert.match(stack, /at .*unexpected [^]*at .*checkBytes /);
    }
  });
  await t.test("the types narrow, under import and require", () => {
    cpSync(join(app, "types.ts"), join(app, "types.cts"));
    assert.equal(
      run(app, tool("tsc"), "--strict", "--noEmit", "--module", "node16", "types.ts", "types.cts"),
      "",
    );
  });
  await t.test("publint and attw find nothing", () => {
    assert.match(run(app, tool("publint"), "--strict", "--level=warning", tarball), /All good/);
    assert.match(run(app, tool("attw"), "--no-definitely-typed", tarball), /No problems found/);
  });
  await t.test("it carries the notices of what is compiled into it", () => {
    const notices = readFileSync(
      join(app, "node_modules/tensorproto/THIRD_PARTY_NOTICES.txt"),
      "utf8",
    );
    for (const owner of [/Google Inc/, /Emscripten authors/, /LLVM/, /musl/])
      assert.match(notices, owner);
  });
});

test("from a git URL, import, require and the command work", () => {
  const { source, app } = scratchProjects();
  run(source, "git", "init");
  run(source, "git", "add", ".");
  run(
    source,
    "git",
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.com",
    "commit",
    "-m",
    "All",
  );
  install(app, `git+${pathToFileURL(source)}`);
  cpSync(join(root, "tests/package/app"), app, { recursive: true });
  assertWorks(app);
});
