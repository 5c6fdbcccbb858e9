// The installed package, with no configuration, under Jest and in Cloudflare's workerd.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { root } from "../../tools/run.js";
import { installPacked, run } from "../support/packed.js";
import { EXPECTED } from "./app/exercise.js";

const { app } = installPacked();
const tool = (name) => join(root, "node_modules/.bin", name);

test("Jest loads every entry point, in its Node and jsdom environments", async () => {
  // Only the test's own helpers become CommonJS here. The package is left to Jest.
  await build({
    entryPoints: [join(app, "everything.js")],
    outfile: join(app, "jest/everything.js"),
    bundle: true,
    format: "cjs",
    packages: "external",
  });
  writeFileSync(join(app, "jest/package.json"), "{}");
  writeFileSync(join(app, "jest/expected.json"), JSON.stringify(EXPECTED));
  for (const environment of ["node", join(root, "node_modules/jest-environment-jsdom")]) {
    const args = ["--json", "--no-watchman", "--testMatch=**/cases.cjs", `--env=${environment}`];
    const { numPassedTests, numFailedTests } = JSON.parse(
      run(join(app, "jest"), tool("jest"), ...args),
    );
    assert.deepEqual([numPassedTests, numFailedTests], [3, 0]);
  }
});

/** Leaves each .wasm import to the runtime, as Wrangler does. */
const separateWasm = (found) => ({
  name: "separate-wasm",
  setup(bundler) {
    bundler.onResolve({ filter: /\.wasm$/ }, ({ path, resolveDir }) => {
      found.set(basename(path), join(resolveDir, path));
      return { path: `./${basename(path)}`, external: true };
    });
  },
});

test("every entry point works in a handler in workerd", async () => {
  const wasm = new Map();
  await build({
    entryPoints: [join(app, "worker.js")],
    outfile: join(app, "bundle.js"),
    bundle: true,
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    plugins: [separateWasm(wasm)],
  });
  const modules = [...wasm].map(
    ([name, path]) => `(name = "${name}", wasm = embed "${relative(app, path)}")`,
  );
  // It has no socket, and its own service stands in for the network.
  writeFileSync(
    join(app, "workerd.capnp"),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (services = [(name = "main", worker = (
      modules = [(name = "bundle.js", esModule = embed "bundle.js"), ${modules}],
      compatibilityDate = "2025-06-01",
      globalOutbound = "main",
    ))]);`,
  );
  const printed = run(app, tool("workerd"), "test", "workerd.capnp");
  assert.ok(printed.includes(EXPECTED), printed);
});
