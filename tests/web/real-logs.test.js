// Logs as Keras and TensorFlow 1 write them.
import assert from "node:assert/strict";
import { aCase } from "../files/support.js";
import {
  chooseEntry,
  eventually,
  heading,
  openTab,
  pageTests,
  pickFolder,
  press,
  view,
} from "../support/inspector.js";

const test = pageTests();
const open = (page, name) => pickFolder(page, aCase(`inspector/${name}`));
const card = (page, name) => page.getByRole("region", { name, exact: true });

/** How many of a plot's columns of pixels have any colour in them. The grid and its labels are grey. */
const colouredColumns = (plot) =>
  plot.locator("canvas").evaluate((canvas) => {
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const heights = new Array(width).fill(0);
    for (let at = 0; at < data.length; at += 4) {
      const [red, green, blue, alpha] = data.subarray(at, at + 4);
      const isColoured = Math.max(red, green, blue) - Math.min(red, green, blue) > 60 && alpha > 50;
      heights[(at / 4) % width] += Number(isColoured);
    }
    return heights.filter((height) => height > 3).length;
  });

test("TensorFlow 1's narrow buckets are drawn as a bell", async (page) => {
  await open(page, "tf1_histograms");
  await card(page, /^weights in/)
    .getByRole("button", { name: "Open" })
    .click();
  await eventually(async () => (await colouredColumns(page.locator(".buckets-plot"))) > 200, true);
});

test("the steps of a resumed run are those of all its files", async (page) => {
  await open(page, "resumed_fit");
  await chooseEntry(page, "epoch_loss");
  await page.getByRole("img", { name: "6 points" }).waitFor();
});

test("points that a second fit replaced are told of, and can be kept", async (page) => {
  await open(page, "two_fits");
  const loss = card(page, "epoch_loss");
  await eventually(loss.locator(".warning"), /^20 earlier points were replaced/);
  await openTab(page, "Histograms");
  await eventually(page.locator(".card > .muted").first(), "Step 2");
  await openTab(page, "Scalars");
  await loss.getByRole("button", { name: "Keep them" }).click();
  await eventually(loss.getByRole("listitem"), /train \(earlier\) step 9/);
});

test("a run with one point is a dot", async (page) => {
  await open(page, "one_point_sweep");
  await eventually(async () => (await colouredColumns(card(page, "accuracy"))) > 3, true);
});

test("values near zero have a logarithmic scale", async (page) => {
  await open(page, "tiny_values");
  await page.getByLabel("Log scale").check();
  await eventually(() => page.url(), /scale=log/);
  await page.locator(".u-over").first().hover();
  await eventually(page.locator(".curve-values b").first(), /e-\d+$/);
});

test("trials have columns to choose, and lead to their curves", async (page, t) => {
  await view(page, t, aCase("inspector/many_metrics"));
  await openTab(page, "Hyperparameters");
  const loss = "validation/epoch_loss";
  await press(page, loss);
  await page.getByText(/^Columns: \d+ of \d+/).click();
  const hidden = page.locator(".columns label:has(input:not(:checked))").first();
  const name = await hidden.textContent();
  await hidden.click();
  await eventually(() => page.url(), /columns=.*rank=last:validation\/epoch_loss/);
  await page.reload();
  await page.getByRole("button", { name, exact: true }).waitFor();
  await eventually(page.locator("th[aria-sort] button"), loss);

  await press(page, "run-1");
  await eventually(
    card(page, "epoch_loss").getByRole("listitem"),
    /^run-1\/train.*\nrun-1\/val.*$/,
  );
  const colours = await card(page, "epoch_loss")
    .locator(".stroke path")
    .evaluateAll((paths) => paths.map((path) => path.getAttribute("stroke")));
  assert.equal(new Set(colours).size, 1);
});

test("runs are searched, and the choice outlasts a reload", async (page, t) => {
  await view(page, t, aCase("inspector/many_metrics"));
  await page.getByLabel("Search runs").fill("2/train");
  await press(page, "Only these");
  await eventually(() => page.url(), /only=run-2\/train/);
  await page.reload();
  await eventually(heading(page), /^9 runs/);
  await eventually(card(page, "epoch_loss").getByRole("listitem"), /^run-2\/train[^\n]*$/);
});

test("a folder that was trained in twice has a trial for each training", async (page) => {
  await open(page, "trained_twice");
  await openTab(page, "Hyperparameters");
  await eventually(page.locator("tbody tr > *"), [
    "run-0 (earlier)",
    "0.1",
    "5",
    "run-0",
    "0.001",
    "1",
  ]);
});

test("hyperparameters in train/ get the results of validation/ too", async (page) => {
  await open(page, "hparams_in_train");
  await openTab(page, "Hyperparameters");
  await eventually(page.getByRole("rowheader"), ["t0", "t1", "t2"]);
  await eventually(page.locator("thead button"), /validation\/.*\ntrain\//);
  assert.doesNotMatch(await page.locator("tbody").textContent(), /–/);
});
