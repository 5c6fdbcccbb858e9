// Real models: their faults, their pairs, what they say of themselves, and their conversion.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { unzipSync } from "fflate";
import { run } from "../cli/support.js";
import { aCase } from "../files/support.js";
import { assertPredicts, loadFrom } from "../models/tfjs.js";
import { fixture } from "../support/corpus.js";
import {
  chooseEntry,
  eventually,
  folderOf,
  heading,
  notices,
  openTab,
  pageTests,
  pick,
  pickFolder,
  press,
  saved,
  toDisk,
  view,
} from "../support/inspector.js";

const test = pageTests();
const summary = (page) => page.locator(".summary:not(:has(progress))");
const compareWith = (page, path) =>
  page.locator("main.whole input[type=file]").first().setInputFiles(path);

test("a file that cannot be read has the cause that ls gives", async (page) => {
  const graph = readFileSync(fixture("files/graph/frozen.pb"));
  const paths = [
    ...["x.pkl", "fingerprint.pb"].map((name) => aCase(`other-kinds/${name}`)),
    fixture("logs/image.png"),
    toDisk({ name: "cut.pb", bytes: graph.subarray(0, 700) }),
  ];
  for (const path of paths) {
    const cause = run(["ls", path])
      .err.trim()
      .split(`${basename(path)}: `)[1];
    await pick(page, path);
    await eventually(async () => (await page.locator("body").innerText()).includes(cause), true);
  }
});

test("the library's warnings are shown", async (page) => {
  await pickFolder(page, aCase("inspector/missing_checkpoint"));
  await eventually(notices(page), /ckpt-3/);
});

test("an export that is cut short still has each of its weights once", async (page) => {
  for (const name of ["cut_graph_export", "cut_shard_export"]) {
    await pickFolder(page, aCase(`inspector/${name}`));
    await eventually(heading(page), new RegExp(name));
    await eventually(summary(page), /^925 parameters/);
    await eventually(notices(page), /cut short|ends/);
  }
});

test("a reloaded model pairs with itself, and the second model is replaced and kept", async (page, t) => {
  await view(page, t, aCase("names/reloaded/model.keras"));
  await compareWith(page, aCase("names/reloaded/rebuilt.keras"));
  await eventually(summary(page), "All 8 weights match");
  await compareWith(page, aCase("names/reloaded/model_py_f16.safetensors"));
  await eventually(summary(page), /^\d of 8 weights differ$/);
  await eventually(() => page.url(), /against=model_py_f16/);
  await page.reload();
  await eventually(summary(page), /^\d of 8 weights differ$/);
});

test("an optimizer's state is compared only when that is asked for", async (page) => {
  await pick(page, aCase("names/trained.keras"));
  await compareWith(page, aCase("names/untrained.keras"));
  await eventually(summary(page), /of 2 weights differ$/);
  await page.getByLabel("Include the optimizer's state").check();
  await eventually(page.getByRole("region", { name: "Pairing" }), /^Only trained.keras has adam/);
});

test("TFLite shows its signature and quantization, and compares with its float model", async (page) => {
  await pick(page, fixture("tflite/int8.tflite"));
  await eventually(page.locator(".signature-line"), /^image float32 \[\?, 6, 6, 2\] → /);
  await openTab(page, "About");
  await eventually(page.locator(".metadata"), /min_runtime_version/);
  await compareWith(page, fixture("tflite/float.tflite"));
  await eventually(summary(page), /^\d of 8 weights differ$/);
  await eventually(page.locator(".weight-change").nth(1), /^0\.00\d+$/);

  await chooseEntry(page, "int8 [30, 36]");
  await eventually(page.getByRole("region", { name: "Source" }), /by channel, along axis 0Scale/);
  await eventually(page.locator(".summary code"), "float32 [30, 36]");
  await press(page, "Show the integers");
  await eventually(page.locator(".summary code"), "int8 [30, 36]");
});

test("a Keras model is saved for TensorFlow.js, or refused with its layers", async (page) => {
  await pick(page, fixture("keras3/classifier.keras"));
  await press(page, "Save for TensorFlow.js");
  const archive = await saved(page, page.getByRole("button", { name: /^float32/ }));
  await eventually(page.locator("dialog .warning"), /optimizer/);
  const folder = folderOf("web", unzipSync(archive.bytes));
  const { classifier } = JSON.parse(readFileSync(fixture("keras3/zoo.json"), "utf8"));
  assertPredicts(await loadFrom(folder), classifier);
  await press(page, "Close");

  await pick(page, fixture("keras3/lacking.keras"));
  await eventually(heading(page), "lacking.keras");
  await press(page, "Save for TensorFlow.js");
  await page.getByRole("button", { name: /^float16/ }).click();
  await eventually(page.getByRole("alert"), /"gru" \(GRU\)/);
  assert.equal(await page.getByRole("button", { name: /^float16/ }).count(), 0);
});
