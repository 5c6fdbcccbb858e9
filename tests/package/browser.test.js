// The installed package in Chromium, with no configuration and under a strict policy.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import * as esbuild from "esbuild";
import * as vite from "vite";
import webpack from "webpack";
import { launchChromium } from "../support/browser.js";
import { installPacked } from "../support/packed.js";
import { serveFolder } from "../support/static-server.js";
import { EXPECTED } from "./app/exercise.js";

const POLICY = "default-src 'none'; connect-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

/** The most gzipped bytes that a page may download for these functions. */
const BUDGETS = [
  { names: ["decode", "encode"], from: "tensorproto", limit: 55_000 },
  { names: ["decode", "encode", "tensor", "toArray"], from: "tensorproto", limit: 75_000 },
  {
    names: ["encodePredictRequest", "decodePredictResponse"],
    from: "tensorproto/serving",
    limit: 100_000,
  },
  { names: ["readExamples"], from: "tensorproto/examples", limit: 120_000 },
  { names: ["decodeImage"], from: "tensorproto/images", limit: 85_000 },
];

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

/** Each is told only its entry file and where to write main.js and any chunks. */
const BUNDLERS = {
  esbuild: (entry, folder) =>
    esbuild.build({
      entryPoints: [entry],
      outfile: join(folder, "main.js"),
      bundle: true,
      minify: true,
    }),
  vite: (input, outDir) =>
    vite.build({
      root: app,
      logLevel: "error",
      build: { outDir, rollupOptions: { input, output: { entryFileNames: "main.js" } } },
      base: "./",
    }),
  async webpack(entry, path) {
    const settings = {
      mode: "production",
      context: app,
      entry,
      output: { path },
      performance: false,
    };
    const { errors, warnings } = (await promisify(webpack)(settings)).compilation;
    assert.deepEqual([...errors, ...warnings], []);
  },
};

for (const [name, bundle] of Object.entries(BUNDLERS)) {
  test(`a ${name} bundle of every entry point runs`, { timeout: 300_000 }, async () => {
    await bundle(join(app, "page.js"), join(app, name));
    // webpack finds its chunks through document.currentScript, which a module does not have.
    const type = name === "vite" ? "module" : "text/javascript";
    writeFileSync(join(app, name, "index.html"), `<script type="${type}" src="main.js"></script>`);
    await assertReports(`/${name}/index.html`);
  });

  for (const { names, from, limit } of BUDGETS) {
    test(`${names.join(", ")} through ${name}: at most ${limit / 1000} kB gzipped`, async (t) => {
      const folder = join(app, [name, ...names].join("-"));
      writeFileSync(
        `${folder}.js`,
        `import { ${names} } from "${from}"; globalThis.used = [${names}];`,
      );
      await bundle(`${folder}.js`, folder);
      const sizes = readdirSync(folder, { recursive: true })
        .filter((path) => path.endsWith(".js"))
        .map((path) => gzipSync(readFileSync(join(folder, path))).length);
      const total = sizes.reduce((sum, size) => sum + size);
      t.diagnostic(`${name}, ${names.join(", ")}: ${total} bytes`);
      assert.ok(total <= limit, `${total} bytes`);
    });
  }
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
