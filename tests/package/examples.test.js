// The programs of examples/, with the packed package.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { before, test } from "node:test";
import * as vite from "vite";
import { projectFiles, root } from "../../tools/run.js";
import { launchChromium } from "../support/browser.js";
import { fixture } from "../support/corpus.js";
import { installPacked, run } from "../support/packed.js";

const { app } = installPacked();
const runExample = (name, ...args) => run(app, process.execPath, `out/${name}/main.js`, ...args);

before(() => {
  for (const path of ["examples", "tsconfig.base.json"])
    cpSync(join(root, path), join(app, path), { recursive: true });
  for (const name of ["@grpc/grpc-js", "@types/node", "vite"]) {
    mkdirSync(dirname(join(app, "node_modules", name)), { recursive: true });
    symlinkSync(join(root, "node_modules", name), join(app, "node_modules", name));
  }
  assert.equal(
    run(app, join(root, "node_modules/.bin/tsc"), "-p", "examples", "--outDir", "out"),
    "",
  );
});

test("no example has a cast, or touches a tensor's data", () => {
  for (const path of projectFiles("examples/*.ts")) {
    const code = readFileSync(join(root, path), "utf8").replace(/\/\/.*|\/\*.*\*\//g, "");
    assert.doesNotMatch(code, /\bas \w|\w!\W|\.data\b/, path);
  }
});

test("the service prints the top five of float16 logits", () => {
  assert.equal(
    runExample("top-five"),
    "picture 0: 200 (0.8), 201 (0.2), 199 (-0.2), 202 (-0.8), 198 (-1.2)\n" +
      "picture 1: 800 (0.8), 801 (0.2), 799 (-0.2), 802 (-0.8), 798 (-1.2)\n",
  );
});

test("the programs for a data set, a model and a log run", () => {
  assert.match(
    runExample("data-set", fixture("tfds/strokes")),
    /^label int64 \[\d+\]$[^]*^\d+ records$/m,
  );
  assert.match(runExample("model", fixture("keras3/classifier.keras")), /kernel \[.*\]: from -0\./);
  assert.match(runExample("log", fixture("logs/resumed")), /loss: 0\.125 at step 3/);
});

test("the page draws the mask of its canvas", { timeout: 120_000 }, async (t) => {
  const settings = { root: join(app, "examples/canvas-mask"), logLevel: "error" };
  await vite.build(settings);
  const server = await vite.preview({ ...settings, preview: { port: 0, host: "127.0.0.1" } });
  const browser = await launchChromium();
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  await page.goto(server.resolvedUrls.local[0]);
  assert.equal(await page.locator("#status:not(:empty)").textContent(), "The mask is up to date.");
  const pixelAt = (x, y) =>
    page
      .locator("#mask")
      .evaluate(
        (canvas, at) => [...canvas.getContext("2d").getImageData(...at, 1, 1).data],
        [x, y],
      );
  assert.deepEqual(
    [await pixelAt(40, 80), await pixelAt(80, 40)],
    [
      [255, 255, 255, 255],
      [0, 0, 0, 255],
    ],
  );
});
