// The codec benchmark in Chromium, with a fresh page for each workload.
import { join } from "node:path";
import { build } from "esbuild";
import { launchChromium } from "../support/browser.js";
import { report } from "./codec/contest.js";
import { schemas } from "./codec/schemas.js";
import { WORKLOADS } from "./codec/workloads.js";

const entryPoints = [join(import.meta.dirname, "codec/contest.js")];
const { outputFiles } = await build({
  entryPoints,
  bundle: true,
  globalName: "contest",
  write: false,
  // The modules name import.meta but never need it, as their WebAssembly is inside them.
  logOverride: { "empty-import-meta": "silent" },
});
const browser = await launchChromium();
const results = [];
for (const index of WORKLOADS.keys()) {
  const page = await browser.newPage();
  await page.addScriptTag({ content: outputFiles[0].text });
  results.push(
    await page.evaluate((args) => globalThis.contest.runWorkload(...args), [index, schemas]),
  );
  await page.close();
}
console.log(report(`Chromium ${browser.version()}`, results));
await browser.close();
