// What is typed is understood as it was meant, and what is shown is the whole number.
import assert from "node:assert/strict";
import { tensor } from "tensorproto";
import { toNpy, writeRecords } from "tensorproto/files";
import { list } from "../files/support.js";
import {
  assertSelected,
  chooseEntry,
  enter,
  eventually,
  heading,
  holdLargeReads,
  modelFile,
  openTab,
  pageTests,
  paste,
  pick,
  press,
  saved,
  showTensor,
} from "../support/inspector.js";

const test = pageTests();
const counting = (shape, dtype = "int32") =>
  tensor(
    Array.from({ length: shape.reduce((a, b) => a * b) }, (_, i) => i % 257),
    { dtype, shape },
  );
const exported = (page, name) => saved(page, page.getByRole("button", { name }));

test("a search takes a number with commas, and names and shapes as Python prints them", async (page) => {
  await pick(page, { name: "many", bytes: writeRecords(Array(1200).fill(tensor(1))) });
  await chooseEntry(page, "record 1,000");
  await eventually(heading(page), "record 1000");
  const weights = { "a/bias": [1], "a/kernel": [[1], [2]], "b/kernel": [[1, 2]] };
  await pick(page, await modelFile("m.npz", weights));
  await page.getByRole("treegrid").waitFor();
  await chooseEntry(page, "kernel:0 (1, 2)");
  await eventually(heading(page), "b/kernel");
  await paste(page, "[[1 2 3]\n [4 5 6]]");
  await eventually(page.locator(".summary code"), "int64 [2, 3]");
});

test("an index can be typed digit by digit under a slice", async (page) => {
  await showTensor(page, counting([50, 2, 2]));
  await openTab(page, "Values");
  await enter(page, "Slice", "10:40");
  await page.getByLabel("Rows").selectOption("1");
  await page.getByLabel("Columns").selectOption("2");
  const box = page.getByLabel("Index on axis 0");
  await box.selectText();
  await box.pressSequentially("25");
  await assertSelected(page, "[25, 0, 0]", "100");
});

test("no cell is too narrow for its number", async (page) => {
  await showTensor(page, tensor([...Array(5000).fill(1), 256], { dtype: "int32" }));
  await openTab(page, "Values");
  await page.getByRole("grid").press("Control+End");
  const cell = page.getByRole("gridcell", { name: "256" });
  assert.ok(await cell.evaluate(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth));
});

test("the mean of the largest integers is exact", async (page) => {
  await showTensor(page, tensor([2n ** 63n - 1n, -(2n ** 63n), 39n, 34n, 92n]));
  await eventually(page.locator(".summary"), /mean 32\.8/);
});

test("CSV has all digits of a small float, and says what it does to text", async (page) => {
  await showTensor(page, tensor([3.140625], { dtype: "bfloat16" }));
  await press(page, "Export");
  await eventually(page.getByRole("dialog"), /NumPy and CSV get the values as float32/);
  assert.match(String((await exported(page, "CSV")).bytes), /^3\.140625$/m);
  await showTensor(page, tensor(["-5"]), "text.pb");
  await eventually(heading(page), "text.pb");
  await press(page, "Export");
  await eventually(page.getByRole("dialog"), /gets an apostrophe/);
});

test("cancelling a read leaves an export running", async (page) => {
  const npy = (name, size) => ({ name, bytes: toNpy(tensor(new Float32Array(size).fill(0.1))) });
  await pick(page, npy("a.npy", 4_000_000), npy("b.npy", 1_000_000));
  await chooseEntry(page, "a.npy");
  await eventually(heading(page), "a.npy");
  await holdLargeReads(page);
  await press(page, "Export");
  const file = exported(page, "CSV");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await chooseEntry(page, "b.npy");
  await page.getByRole("status").filter({ hasText: "Reading" }).getByRole("button").click();
  assert.equal((await file).name, "a.csv");
});

test("a batch of three RGB pictures opens as one, and its slice has all channels", async (page) => {
  await showTensor(page, counting([3, 3, 224, 224], "float32"));
  await eventually(page.getByLabel("Read as").locator("option:checked"), "Channels, height, width");
  await press(page, "Export");
  await page.getByLabel(/The current slice/).check();
  assert.deepEqual((await list((await exported(page, "NumPy")).bytes))[0].shape, [3, 224, 224]);
});

test(
  "a model's NaNs and infinities are counted apart, and lead to the element",
  async (page) => {
    const weights = { "a/x": [1, 2], "a/y": [0, Infinity, ...Array(60).fill(1), NaN] };
    await pick(page, await modelFile("m.npz", weights));
    await eventually(page.locator(".summary .flaws"), ["1 NaN", "1 inf"]);
    await page.locator(".summary").getByRole("button", { name: "1 NaN" }).click();
    await assertSelected(page, "[62]", "nan");
    const { y, height } = await page.locator(".summary").getByText("[62]").boundingBox();
    assert.ok(y + height < 700);
  },
  { viewport: { width: 400, height: 700 } },
);

test("a search unfolds the branches that hold its matches", async (page) => {
  await pick(page, await modelFile("m.npz", { "a/x1": [1], "a/x2": [2], "b/y": [3] }));
  await page.getByRole("rowheader", { name: "a", exact: true }).click();
  await eventually(page.getByRole("rowheader"), ["a", "b/y"]);
  await page.getByRole("searchbox").fill("x");
  await eventually(page.getByRole("rowheader"), ["a", "x1", "x2"]);
});
