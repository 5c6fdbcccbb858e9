// The installed package in the runtimes that tools/test-runtimes.js provides.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { EXPECTED } from "../package/app/exercise.js";
import { installPacked, run } from "../support/packed.js";
import { reportFromFirefox } from "./firefox.js";

const programs = JSON.parse(process.env.RUNTIMES);
const { app } = installPacked();

for (const [name, ...args] of [["oldestNode"], ["newestNode"], ["deno", "run"], ["bun", "run"]]) {
  test(name, (t) => {
    t.diagnostic(run(app, programs[name], "--version").split("\n")[0]);
    assert.equal(run(app, programs[name], ...args, "script.js").trim(), EXPECTED);
  });
}

test("firefox", { timeout: 120_000 }, async (t) => {
  t.diagnostic(run(app, programs.firefox, "--version").trim());
  await build({
    entryPoints: [join(app, "page.js")],
    outfile: join(app, "bundle.js"),
    bundle: true,
  });
  writeFileSync(join(app, "bundle.html"), '<script type="module" src="bundle.js"></script>');
  assert.equal(await reportFromFirefox(t, programs.firefox, app, "bundle.html"), EXPECTED);
});
