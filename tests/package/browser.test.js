// The installed package in Chromium, with no configuration and under a strict policy.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { launchChromium } from "../support/browser.js";
import { BUNDLERS } from "../support/bundlers.js";
import { installPacked } from "../support/packed.js";
import { serveFolder } from "../support/static-server.js";
import { EXPECTED } from "./app/exercise.js";

const POLICY = "default-src 'none'; connect-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

const { app } = installPacked();
const { server, url } = await serveFolder(app, { "content-security-policy": POLICY });
let browser;
before(async () => (browser = await launchChromium()));
after(() => browser.close());

async function assertReports(path) {
  const page = await browser.newPage();
  const failed = once(page, "pageerror").then(([error]) => [error.stack]);
  const [[report]] = await Promise.all([
    Promise.race([once(server, "report"), failed]),
    page.goto(url + path),
  ]);
  assert.equal(report, EXPECTED);
}

for (const [name, bundle] of Object.entries(BUNDLERS)) {
  test(`a ${name} bundle of every entry point runs`, { timeout: 300_000 }, async () => {
    await bundle(join(app, "page.js"), join(app, name));
    // webpack finds its chunks through document.currentScript, which a module does not have.
    const type = name === "webpack" ? "text/javascript" : "module";
    writeFileSync(join(app, name, "index.html"), `<script type="${type}" src="main.js"></script>`);
    await assertReports(`/${name}/index.html`);
  });
}

test("a plain module script runs", { timeout: 60_000 }, () => assertReports("/unbundled.html"));
test("a worker runs", { timeout: 60_000 }, () => assertReports("/unbundled.html?worker"));

test("a canvas's ImageData goes to a tensor and back", async () => {
  const page = await browser.newPage();
  await page.goto(`${url}/unbundled.html`);
  const result = await page.evaluate(async () => {
    const { fromImage, toArray, toImage } =
      await import("./node_modules/tensorproto/dist/entry/index.js");
    const context = new OffscreenCanvas(2, 2).getContext("2d");
    context.fillStyle = "#ff8001";
    context.fillRect(1, 0, 1, 1);
    const top = fromImage(context.getImageData(0, 0, 2, 1), { channels: 3 });
    context.putImageData(toImage(top), 0, 1);
    return [toArray(top), [...context.getImageData(0, 1, 2, 1).data]];
  });
  assert.deepEqual(result, [
    [
      [
        [0, 0, 0],
        [255, 128, 1],
      ],
    ],
    [0, 0, 0, 255, 255, 128, 1, 255],
  ]);
});
