// Under `tensorproto view`, files come, go and are replaced while the page is open.
import assert from "node:assert/strict";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tensor } from "tensorproto";
import { writeTensors } from "tensorproto/files";
import {
  chooseEntry,
  eventually,
  folderOf,
  heading,
  notices,
  openTab,
  pageTests,
  press,
  view,
} from "../support/inspector.js";
import { lossLog } from "./logs.js";

const test = pageTests({ allowed: /status of 404/ });
const selected = (page) => page.locator(".selected output");

function emptyFolder() {
  const folder = folderOf("run", {});
  mkdirSync(folder);
  return folder;
}

async function saveCheckpoint(folder, number) {
  await writeTensors(join(folder, `model.ckpt-${number}`), { w: tensor([number, 0]) });
  writeFileSync(join(folder, "checkpoint"), `model_checkpoint_path: "model.ckpt-${number}"\n`);
}

function saveRun(folder, run, loss) {
  mkdirSync(join(folder, run), { recursive: true });
  writeFileSync(join(folder, run, `events.out.tfevents.${loss}`), lossLog([0, loss]));
}

test("an address keeps to its checkpoint, and says when that is gone", async (page, t) => {
  const folder = emptyFolder();
  await saveCheckpoint(folder, 1);
  await view(page, t, folder);
  await page.getByRole("rowheader", { name: "w" }).click();
  await eventually(() => page.url(), /tensor=w&of=model.ckpt-1/);
  await saveCheckpoint(folder, 2);
  await page.reload();
  await eventually(selected(page), "1");

  const address = page.url();
  for (const part of ["index", "data-00000-of-00001"]) rmSync(join(folder, `model.ckpt-1.${part}`));
  await page.reload();
  await eventually(page.getByRole("alert"), /"w" of "model.ckpt-1", which is not among/);
  assert.deepEqual([await selected(page).count(), page.url()], [0, address]);
});

test("an address keeps to its run when another appears", async (page, t) => {
  const folder = emptyFolder();
  saveRun(folder, "train", 5);
  await view(page, t, folder);
  await chooseEntry(page, "loss");
  await eventually(() => page.url(), /tensor=loss&of=train/);
  saveRun(folder, "eval", 7);
  await page.reload();
  await eventually(selected(page), "5");
});

test("a folder of checkpoints offers their differences", async (page, t) => {
  const folder = emptyFolder();
  for (const number of [1, 2, 4]) await saveCheckpoint(folder, number);
  await view(page, t, folder);
  await openTab(page, "Differences");
  await eventually(page.locator(".weight-change").last(), "2");
});

test("a file that is replaced by one of its size is said to have changed", async (page, t) => {
  const path = join(emptyFolder(), "best.safetensors");
  const save = (value) => writeTensors(path, { w: tensor(new Float32Array(1000).fill(value)) });
  await save(1);
  await view(page, t, path);
  await eventually(page.locator(".weight-range").last(), "all 1");
  await save(2);
  await eventually(notices(page), /best.safetensors has changed/);
  await page.getByRole("rowheader", { name: "w" }).click();
  await eventually(page.getByRole("alert"), /has changed since it was opened/);
  await press(page, "Reload");
  await eventually(page.locator("main"), /all 2/);
});

test("runs come and go, and so does their whole folder", async (page, t) => {
  const folder = emptyFolder();
  const curves = page.locator(".curve-values li");
  saveRun(folder, "first", 5);
  saveRun(folder, "second", 6);
  saveRun(folder, "third", 7);
  await view(page, t, folder);
  await eventually(curves, ["first step 0 5", "second step 0 6", "third step 0 7"]);
  rmSync(join(folder, "second"), { recursive: true });
  rmSync(join(folder, "third"), { recursive: true });
  saveRun(folder, "second", 8);
  saveRun(folder, "fourth", 4);
  await eventually(curves, ["first step 0 5", "fourth step 0 4", "second step 0 8"]);
  for (const name of ["first", "fourth"]) await page.getByRole("checkbox", { name }).uncheck();
  await eventually(() => page.url(), /only=second/);

  rmSync(folder, { recursive: true });
  await eventually(heading(page), "Waiting for files");
  mkdirSync(folder);
  await saveCheckpoint(folder, 1);
  await page.getByRole("navigation").waitFor();
  saveRun(folder, "again", 9);
  await eventually(curves, ["again step 0 9"]);
  await eventually(heading(page), "1 run Following");
  await eventually(page.getByRole("status"), /The runs that were chosen are gone/);
  await eventually(page.getByRole("alert"), []);
});

test("a checkpoint beside the logs gives no notice about them", async (page, t) => {
  const folder = emptyFolder();
  saveRun(folder, "train", 5);
  await view(page, t, folder);
  await eventually(heading(page), "1 run Following");
  await saveCheckpoint(folder, 1);
  await page.getByRole("button", { name: "Update the list" }).waitFor();
  saveRun(folder, "validation", 6);
  await eventually(heading(page), "2 runs Following");
  assert.equal(await notices(page).count(), 0);
  await press(page, "Update the list");
  await press(page, "Weights");
  await eventually(heading(page), /model.ckpt-1$/);
});

test("an empty folder is waited for", async (page, t) => {
  const folder = emptyFolder();
  await view(page, t, folder);
  await eventually(heading(page), "Waiting for files");
  saveRun(folder, "train", 5);
  await eventually(page.locator(".curve-values li"), ["train step 0 5"]);
});

test("the start page leads back to what is served", async (page, t) => {
  const folder = emptyFolder();
  await saveCheckpoint(folder, 1);
  await view(page, t, folder);
  await page.getByRole("treegrid").waitFor();
  await page.getByRole("button", { name: /back to the start/ }).click();
  await page.getByRole("button", { name: /^Back to/ }).click();
  await eventually(heading(page), /model.ckpt-1$/);
});
