import assert from "node:assert/strict";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tensor } from "tensorproto";
import { createSummaryWriter } from "tensorproto/events";
import { concat } from "../support/bytes.js";
import {
  chooseEntry,
  eventually,
  folderOf,
  heading,
  openTab,
  pageTests,
  pickFolder,
  press,
  saved,
  view,
} from "../support/inspector.js";
import { logHeader, lossLog, pictureOf, scalarRecords } from "./logs.js";

const test = pageTests();
const card = (page, name) => page.getByRole("region", { name, exact: true });
const readouts = (page, name) => card(page, name).getByRole("listitem");

/** How far down the plot the first run's solid line is, halfway across, from 0 to 1. */
const middleOf = (plot) =>
  plot.evaluate((element) => {
    const [canvas, over] = [element.querySelector("canvas"), element.querySelector(".u-over")];
    const { data } = canvas
      .getContext("2d")
      .getImageData(over.offsetLeft + over.offsetWidth / 2, over.offsetTop, 1, over.offsetHeight);
    const at = data.findIndex(
      (red, i) => i % 4 === 0 && data[i + 2] - red > 60 && data[i + 3] > 150,
    );
    return at / data.length;
  });

test("a log folder opens with each scalar's runs overlaid", async (page) => {
  const folder = folderOf("logs", {
    "a, b/events.out.tfevents.1": lossLog([0, 100], [10, 10], [20, 1]),
    "c/events.out.tfevents.1": lossLog([0, 3]),
    "c/events.out.tfevents.2": lossLog([20, 2.5]),
  });
  await pickFolder(page, folder);
  await eventually(readouts(page, "loss"), ["a, b step 20 1", "c step 20 2.5"]);
  await page.locator(".u-over").hover();
  await eventually(readouts(page, "loss").first(), "a, b step 10 10");
  const { name, bytes } = await saved(page, page.getByRole("button", { name: "CSV" }));
  const lines = [
    '"a, b",loss,0,1000000000,100',
    '"a, b",loss,10,1000000000,10',
    '"a, b",loss,20,1000000000,1',
    "c,loss,0,1000000000,3",
    "c,loss,20,1000000000,2.5",
  ];
  assert.deepEqual(
    [name, String(bytes)],
    ["loss.csv", `run,tag,step,wall_time,value\n${lines.join("\n")}\n`],
  );

  await page.getByRole("checkbox", { name: "c", exact: true }).uncheck();
  await eventually(readouts(page, "loss"), ["a, b step 20 1"]);
  const isNear = (share) => async () =>
    Math.abs((await middleOf(page.locator(".curves"))) - share) < 0.06;
  await eventually(isNear(0.9), true);
  await page.getByLabel("Log scale").check();
  await eventually(isNear(0.5), true);
  // With a weight of 0.5, the second point is (100 / 4 + 10 / 2) / 0.75 = 40.
  await page.getByLabel("Smoothing").fill("0.5");
  await eventually(isNear(1 - Math.log10(40) / 2), true);
  await eventually(() => page.url(), /smoothing=0.5&scale=log/);
});

test("shows histograms over steps, images by step, and hyperparameters", async (page) => {
  const folder = folderOf("logs", { "notes.txt": "" });
  for (const [run, rate] of [
    ["fast", 0.5],
    ["slow", 0.01],
  ]) {
    const writer = createSummaryWriter(join(folder, run));
    writer.hparams({ rate, optimizer: "adam" });
    for (const step of [0, 5, 9]) {
      writer.scalar("loss", rate * step, step);
      writer.histogram("w", tensor([step, 1, 2, 2]), step);
      writer.image("sample", await pictureOf(page, 10 + step, 4), step);
    }
    await writer.close();
  }
  await pickFolder(page, folder);
  await openTab(page, "Images");
  const images = card(page, "sample in fast");
  const width = () => images.getByRole("img").evaluate(({ naturalWidth }) => naturalWidth);
  await eventually(width, 19);
  await images.getByRole("slider").press("ArrowLeft");
  await eventually(width, 15);
  await eventually(images.locator("label"), "Step 5");

  await openTab(page, "Hyperparameters");
  await eventually(page.locator("tbody tr > *"), [
    "fast",
    "adam",
    "0.5",
    "4.5",
    "slow",
    "adam",
    "0.01",
    "0.09",
  ]);
  await press(page, "loss");
  await eventually(page.getByRole("rowheader"), ["slow", "fast"]);

  await openTab(page, "Histograms");
  await card(page, "w in slow").getByRole("img", { name: "Histograms at 3 steps" }).waitFor();
  await card(page, "w in slow").getByRole("button", { name: "Open" }).click();
  await eventually(page.locator(".summary span"), /^A histogram of 4 values, from 1 to 9/);
  await page.goBack();
  await eventually(page.getByRole("tab", { selected: true }), "Histograms");
});

test("follows a live log, past a half-written record and into a new run", async (page, t) => {
  const folder = folderOf("logs", { "train/events.out.tfevents.1": lossLog([0, 5]) });
  await view(page, t, folder);
  await eventually(readouts(page, "loss"), ["train step 0 5"]);
  const [log, next] = [
    join(folder, "train/events.out.tfevents.1"),
    scalarRecords("loss", [
      [1, 4],
      [2, 3],
    ]),
  ];
  appendFileSync(log, next.subarray(0, -9));
  await eventually(readouts(page, "loss"), ["train step 1 4"]);
  appendFileSync(log, next.subarray(-9));
  mkdirSync(join(folder, "validation"));
  writeFileSync(join(folder, "validation/events.out.tfevents.1"), lossLog([2, 6]));
  await eventually(readouts(page, "loss"), ["train step 2 3", "validation step 2 6"]);
  await eventually(heading(page), "2 runs Following");
  await eventually(page.locator(".entry-count"), "4 tensors");
  assert.equal(await page.getByRole("region", { name: "Notices" }).count(), 0);
  await chooseEntry(page, "train step 2");
  await eventually(page.locator(".selected output"), "3");
  await chooseEntry(page, "validation");
  await eventually(page.locator(".selected output"), "6");
  await page.reload();
  await eventually(page.locator(".selected output"), "6");
});

test("text summaries have a tab, and stay text", async (page) => {
  const folder = folderOf("logs", { "notes.txt": "" });
  const writer = createSummaryWriter(join(folder, "run"));
  writer.text("sample", "first", 0);
  writer.text("sample", "<b>second</b>\nline", 1);
  await writer.close();
  await pickFolder(page, folder);
  await openTab(page, "Text");
  await eventually(page.getByRole("cell"), ["<b>second</b>\nline"]);
  await page.getByRole("slider").press("ArrowLeft");
  await eventually(page.getByRole("cell"), ["first"]);
});

test("the readout names the curve under the pointer, among 24", async (page) => {
  const runs = Array.from({ length: 24 }, (_, i) => [
    `run-${i}/events.out.tfevents.1`,
    lossLog([0, i === 20 ? 1000 : i], [10, i === 20 ? 1000 : i]),
  ]);
  await pickFolder(page, folderOf("logs", Object.fromEntries(runs)));
  await eventually(readouts(page, "loss").last(), "and 16 more curves");
  await page.locator(".u-over").hover({ position: { x: 30, y: 30 } });
  await eventually(page.locator(".curve-values [aria-current=true]"), "run-20 step 0 1000");
  await eventually(page.locator(".pointed"), "run-20");
});

test("every NaN is marked, and a log scale says what it cannot show", async (page) => {
  const diverged = Array.from({ length: 200 }, (_, step) => [step, step < 10 ? 5 - step : NaN]);
  const negative = scalarRecords("reward", [
    [0, -3],
    [10, -2],
    [20, -1],
  ]);
  const log = concat(lossLog(...diverged), negative);
  await pickFolder(page, folderOf("logs", { "a/events.out.tfevents.1": log }));
  await eventually(page.locator(".divergences"), "a: first NaN at step 10");
  const isLastMarked = () =>
    card(page, "loss").evaluate((element) => {
      const [canvas, over] = [element.querySelector("canvas"), element.querySelector(".u-over")];
      const [x, y] = [over.offsetLeft + over.offsetWidth - 1, over.offsetTop + 3];
      const [red, green] = canvas.getContext("2d").getImageData(x, y, 1, 1).data;
      return red - green > 100;
    });
  await eventually(isLastMarked, true);
  await page.getByLabel("Log scale").check();
  await eventually(page.locator(".scale-note"), [
    "The log scale leaves out 5 values that are zero or negative.",
    "No value here is positive, so this chart keeps a linear scale.",
  ]);
  const middle = () => middleOf(card(page, "reward").locator(".curves"));
  await eventually(async () => Math.abs((await middle()) - 0.5) < 0.06, true);
});

test("the page of cards outlasts a reload", async (page, t) => {
  const tags = Array.from({ length: 14 }, (_, i) => scalarRecords(`tag${i}`, [[0, i]]));
  await view(page, t, folderOf("logs", { "events.out.tfevents.1": concat(logHeader(), tags) }));
  await press(page, "Next page");
  await eventually(() => page.url(), /page=2/);
  await page.reload();
  await eventually(page.locator(".card h2"), ["tag12", "tag13"]);
});
