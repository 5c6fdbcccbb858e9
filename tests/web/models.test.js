// Real models: their faults, their pairs, what they say of themselves, and their conversion.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { unzipSync } from "fflate";
import { tensor } from "tensorproto";
import { open } from "tensorproto/files";
import { encodeOnnxTensor } from "tensorproto/onnx";
import { run } from "../cli/support.js";
import { aCase, list } from "../files/support.js";
import { assertPredicts, loadFrom } from "../models/tfjs.js";
import { concat, field, utf8, varintField } from "../support/bytes.js";
import { fixture } from "../support/corpus.js";
import {
  chooseEntry,
  enter,
  eventually,
  folderOf,
  heading,
  modelFile,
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
  await eventually(
    page.locator(".signature-line"),
    /^serving_default: image float32 \[\?, 6, 6, 2\] → /,
  );
  await openTab(page, "About");
  await eventually(page.locator(".metadata"), /min_runtime_version/);
  await compareWith(page, fixture("tflite/float.tflite"));
  await eventually(summary(page), /^\d of 8 weights differ$/);
  await eventually(page.locator(".weight-change").nth(1), /^0\.00\d+$/);

  await chooseEntry(page, "int8 [30, 36]");
  await eventually(page.getByRole("region", { name: "Source" }), /by channel, along axis 0Scale/);
  await eventually(page.locator(".summary code"), "float32 [30, 36]");
  const entries = await list(fixture("tflite/int8.tflite"));
  const { scales } = entries.find(({ shape }) => String(shape) === "30,36").quantization;
  await enter(page, "Go to index", "29, 0");
  await eventually(page.locator(".scales [aria-current=true] > *"), [
    "29",
    String(Number(scales[29].toPrecision(6))),
    "0",
  ]);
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

test("About has the scales of a TFLite model's input and output", async (page) => {
  await pick(page, aCase("tflite/quantized.tflite"));
  await openTab(page, "About");
  await eventually(
    page.locator(".signature tbody tr"),
    /^input.*scale 0.00391742, zero point 0.*\noutput.*scale 0.00320465, zero point 64/,
  );
});

test("filters are drawn along the axes that their format has", async (page) => {
  const tile = () =>
    page
      .locator(".tile canvas")
      .first()
      .evaluate(({ height, width }) => [height, width]);
  const values = tensor(
    Float32Array.from({ length: 4 * 2 * 5 * 7 }, (_, i) => i - 100),
    [4, 2, 5, 7],
  );
  // An ONNX model whose graph has only this initializer.
  const initializer = concat(encodeOnnxTensor(values), field(8, utf8("w")));
  const onnx = concat(varintField(1, 8), field(7, field(5, initializer)));
  await pick(page, { name: "m.onnx", bytes: onnx });
  await page.getByRole("rowheader", { name: "w" }).click();
  await eventually(tile, [5, 7]);

  const filters = (await list(fixture("tflite/float.tflite"))).map(({ shape }) => shape);
  const [outputs, height, width, inputs] = filters.find(
    (shape) => shape.length === 4 && shape[0] > 1 && shape[1] > 1,
  );
  await pick(page, fixture("tflite/float.tflite"));
  await page.getByRole("treegrid").waitFor();
  await chooseEntry(page, `[${[outputs, height, width, inputs]}]`);
  await eventually(tile, [height, width]);
  await eventually(page.getByLabel("Read as").locator(":checked"), /out, height, width, in/);
});

test("layers are listed in the model's order", async (page) => {
  await pick(page, fixture("keras3/classifier.keras"));
  const file = await open(fixture("keras3/classifier.keras"));
  const layers = file.config.config.layers.map(({ config }) => config.name);
  await file.close();
  const shown = async () => {
    const paths = await page
      .getByRole("rowheader")
      .evaluateAll((all) => all.map(({ title }) => title));
    return [
      ...new Set(paths.flatMap((path) => path.split("/").filter((part) => layers.includes(part)))),
    ];
  };
  await eventually(async () => (await shown()).length > 2, true);
  const names = await shown();
  assert.deepEqual(
    names,
    layers.filter((name) => names.includes(name)),
  );
  assert.notDeepEqual(names, names.toSorted());

  await pick(page, fixture("tflite/int8.tflite"));
  await eventually(heading(page), "int8.tflite");
  await eventually(page.locator(".weight[aria-expanded] .weight-name"), [
    "net_1",
    "conv_1",
    "depth_1",
    "hidden_1",
    "output",
  ]);
});

test("Differences says why weights are not paired, and pairs them in order on request", async (page) => {
  const model = (name, first) =>
    modelFile(name, { [`dense_${first}/kernel`]: [1, 2], [`dense_${first + 1}/kernel`]: [3, 4] });
  await pick(page, await model("a.safetensors", 1), await model("b.safetensors", 4));
  await eventually(summary(page), "No weights could be paired");
  await eventually(
    page.getByRole("region", { name: "Pairing" }),
    /^2 weights are not paired, as only their numbers tell them apart/,
  );
  await page.getByLabel("Pair the rest in order").check();
  await eventually(summary(page), "All 2 weights match");
});
