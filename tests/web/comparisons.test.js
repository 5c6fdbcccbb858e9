// The address alone says what a tensor is compared with.
import { readFileSync } from "node:fs";
import { encode, tensor } from "tensorproto";
import {
  enter,
  eventually,
  folderOf,
  heading,
  modelFile,
  openSample,
  openTab,
  pageTests,
  paste,
  pick,
  press,
  showTensor,
  toDisk,
  view,
} from "../support/inspector.js";

const test = pageTests();
const tab = (page) => page.getByRole("tab", { selected: true });
const verdict = (page) => page.locator(".verdict > p");
const largest = (page) => page.locator(".verdict dd").first();
const summary = (page) => page.locator(".summary:not(:has(progress))");
const openWeight = (page, name) => page.getByRole("rowheader", { name, exact: true }).click();
const compareWith = (page, path) =>
  page.locator("main.whole input[type=file]").first().setInputFiles(path);

const matrix = (value) => Array(8).fill(Array(8).fill(value));
const model = (name, first, second) =>
  modelFile(name, { first: matrix(first), second: matrix(second) });

async function viewTwoModels(page, t) {
  const files = {
    "a.safetensors": readFileSync(await model("a.safetensors", 1, 100)),
    "b.safetensors": readFileSync(await model("b.safetensors", 1.5, 102)),
  };
  await view(page, t, folderOf("models", files));
}

test("a weight's comparison is not carried over to other weights or files", async (page, t) => {
  await viewTwoModels(page, t);
  await openWeight(page, "first");
  await eventually(largest(page), /^0\.5 /);
  await page.goBack();
  await openTab(page, "Table");
  await openWeight(page, "second");
  await eventually(heading(page), "second");
  await eventually(tab(page), "Heatmap");

  await press(page, "Weights");
  await openTab(page, "Differences");
  await openWeight(page, "first");
  await eventually(tab(page), "Compare");
  await page
    .getByRole("option", { name: /second/ })
    .first()
    .click();
  await eventually(heading(page), "second");
  await eventually(tab(page), "Heatmap");
  await page.goBack();
  await eventually(tab(page), "Compare");
  await openSample(page, "Matrix");
  await eventually(tab(page), "Heatmap");
  await eventually(page.getByRole("alert"), []);
});

test("Back and a reload bring back each comparison's reference and tolerance", async (page, t) => {
  await viewTwoModels(page, t);
  await openWeight(page, "first");
  await enter(page, "Absolute tolerance", "0.75");
  await eventually(verdict(page), "All 64 match");
  await press(page, "Weights");
  await openWeight(page, "second");
  await eventually(largest(page), /^2 /);
  await enter(page, "Absolute tolerance", "0");
  await page.goBack();
  await eventually(tab(page), "Differences");
  await page.goBack();
  for (const arrive of [() => undefined, () => page.reload()]) {
    await arrive();
    await eventually(page.locator(".reference b"), "first (models/a.safetensors)");
    await eventually(largest(page), /^0\.5 /);
    await eventually(verdict(page), "All 64 match");
  }
});

test("a reference from an earlier paste or file comes back after a reload", async (page) => {
  const keep = async () => {
    await openTab(page, "Compare");
    await press(page, "Keep as reference");
    await page.getByText("This is the reference").waitFor();
  };
  await paste(page, "[1, 2, 3]");
  await keep();
  await paste(page, "[1, 2, 7]");
  await eventually(largest(page), /^4 /);
  await eventually(() => page.url(), /view=Compare/);
  await page.reload();
  await eventually(largest(page), /^4 /);

  await press(page, "Change");
  const file = toDisk({ name: "kept.pb", bytes: encode(tensor([1, 2, 4])) });
  await pick(page, file);
  await eventually(heading(page), "kept.pb");
  await keep();
  await paste(page, "[1, 2, 9]");
  await eventually(largest(page), /^5 /);
  await eventually(() => page.url(), /view=Compare/);
  await page.reload();
  await eventually(page.getByRole("alert"), /Pick "kept.pb" again/);
  await page.locator("main input[type=file]").first().setInputFiles(file);
  await eventually(largest(page), /^5 /);
  await showTensor(page, tensor([1, 2, 10]));
  await eventually(largest(page), /^6 /);
});

test("neither a wrong pick nor another tab erases the second model", async (page, t) => {
  await view(page, t, await model("a.safetensors", 1, 2));
  const start = page.url().split("#")[0];
  await compareWith(page, await model("b.safetensors", 1, 3));
  await eventually(summary(page), "1 of 2 weights differs");
  await eventually(() => page.url(), /against=b/);
  await compareWith(page, toDisk({ name: "notes.txt", bytes: "Nothing here." }));
  await eventually(page.getByRole("alert"), /^No weights were found in "notes.txt"/);
  await eventually(summary(page), "1 of 2 weights differs");

  const other = await page.context().newPage();
  await other.goto(start);
  await compareWith(other, await model("c.safetensors", 5, 6));
  await eventually(summary(other), "2 of 2 weights differ");
  await other.close();
  await page.reload();
  await eventually(summary(page), "1 of 2 weights differs");
});

test("two models that are all NaN match, and are said to be NaN", async (page) => {
  await pick(page, await model("a.npz", NaN, NaN), await model("b.npz", NaN, NaN));
  await eventually(
    summary(page),
    /^All 2 weights match \(2 weights hold NaN or infinities in both/,
  );
});
