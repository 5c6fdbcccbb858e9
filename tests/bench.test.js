// The benchmarks are not run here, but none of the public functions may be missing from them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { filesUnder, root } from "../tools/run.js";

test("the benchmarks call every public function", () => {
  const read = (path) => readFileSync(join(root, path), "utf8");
  const names = read("tests/package/api.txt").match(/^\w+(?=: function )/gm);
  const code = filesUnder("tests/bench", ".js")
    .map((file) => read(`tests/bench/${file}`).replace(/^import [^;]*;/gm, ""))
    .join("\n");
  assert.ok(names.length > 50);
  assert.deepEqual(
    names.filter((name) => !new RegExp(`[. (]${name}[(, \\]]`).test(code)),
    [],
  );
});
