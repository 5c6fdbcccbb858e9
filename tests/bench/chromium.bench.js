// The codec benchmark in Chromium, with a fresh page for each workload.
import { join } from "node:path";
import { build } from "esbuild";
import { launchChromium } from "../support/browser.js";
import { report } from "./codec/contest.js";
import { schemas } from "./codec/schemas.js";
import { WORKLOADS } from "./codec/workloads.js";

const { outputFiles } = await build({
  stdin: {
    contents: 'export * from "./contest.js"; export * from "./reuse.js";',
    resolveDir: join(import.meta.dirname, "codec"),
  },
  bundle: true,
  globalName: "contest",
  write: false,
});
const browser = await launchChromium();

async function inNewPage(task, argument) {
  const page = await browser.newPage();
  await page.addScriptTag({ content: outputFiles[0].text });
  const result = await page.evaluate(task, argument);
  await page.close();
  return result;
}

const results = [];
for (const index of WORKLOADS.keys()) {
  results.push(
    await inNewPage((args) => globalThis.contest.runWorkload(...args), [index, schemas]),
  );
}
console.log(report(`Chromium ${browser.version()}`, results));
console.log(await inNewPage(() => globalThis.contest.reuse()));
await browser.close();
