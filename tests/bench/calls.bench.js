// Each public function that is synchronous, beside the plain code that it replaces.
//   --only=TEXT    runs the rows whose name has this text
//   --chromium     runs them in Chromium
import { join } from "node:path";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { launchChromium } from "../support/browser.js";
import { loadRoot } from "../support/proto-loader.js";
import { runCalls } from "./calls/contest.js";

const { only = "", chromium } = parseArgs({ strict: false }).values;
const schema = loadRoot([
  "serving/get_model_metadata",
  "serving/prediction_log",
  "example",
  "tensor_info",
  "tensor_slice",
  "../onnx/onnx",
]).toJSON();

async function inChromium() {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, "calls/contest.js")],
    bundle: true,
    globalName: "contest",
    external: ["node:*"],
    write: false,
  });
  const browser = await launchChromium();
  const page = await browser.newPage();
  await page.addScriptTag({ content: outputFiles[0].text });
  const settings = { title: `Chromium ${browser.version()}`, only, schema };
  const report = await page.evaluate((given) => globalThis.contest.runCalls(given), settings);
  await browser.close();
  return report;
}

console.log(
  chromium ? await inChromium() : runCalls({ title: `Node ${process.version}`, only, schema }),
);
