// The user's place survives a reload, Back, a cancel and a slip of the hand.
import assert from "node:assert/strict";
import { appendFileSync, writeFileSync } from "node:fs";
import { encode, tensor } from "tensorproto";
import { toNpy, writeRecords } from "tensorproto/files";
import { concat, field, tensorProto, utf8 } from "../support/bytes.js";
import { fixture } from "../support/corpus.js";
import {
  assertSelected,
  chooseEntry,
  enter,
  eventually,
  heading,
  holdLargeReads,
  openSample,
  openTab,
  pageTests,
  paste,
  pick,
  pickFolder,
  press,
  showTensor,
  startView,
  toDisk,
} from "../support/inspector.js";
import { logHeader, scalarRecords } from "./logs.js";

const test = pageTests();
const TENSORS = fixture("files/tfrecord/tensors.tfrecord");
const tab = (page) => page.getByRole("tab", { selected: true });
const valueOf = (page, role, name) => () => page.getByRole(role, { name }).inputValue();

/** An export makes a Blob, and then holds the worker for good, as a very long call into WebAssembly would. */
const hangOnExport = (page) =>
  page.workers()[0].evaluate(() => {
    const construct = () => {
      for (;;);
    };
    globalThis.Blob = new Proxy(Blob, { construct });
  });

async function goDeep(page) {
  await chooseEntry(page, "uint16");
  await eventually(page.locator(".summary code"), "uint16 [2, 4, 4]");
  await openTab(page, "Heatmap");
  await enter(page, "Slice", ":, 2, 1:3");
  await enter(page, "Go to index", "1, 2, 2");
  await eventually(() => page.url(), /at=1,2,2/);
}

async function assertDeep(page) {
  await eventually(page.locator(".summary code"), "uint16 [2, 4, 4]");
  await eventually(tab(page), "Heatmap");
  await eventually(valueOf(page, "textbox", "Slice"), ":, 2, 1:3");
  await eventually(valueOf(page, "searchbox"), "uint16");
  await assertSelected(page, "[1, 2, 2]");
}

test("the address holds the tensor, view, slice and search, for a reload and for Back", async (page, t) => {
  const { url, stop } = await startView([TENSORS, "--no-open"]);
  t.after(stop);
  await page.goto(url);
  await goDeep(page);
  await page.reload();
  await assertDeep(page);
  await page.getByRole("button", { name: /back to the start/ }).click();
  await page.locator(".samples").waitFor();
  await page.goBack();
  await assertDeep(page);
  await page.goBack();
  await eventually(tab(page), "Values");
  await page.goBack();
  await eventually(heading(page), "record 0");

  await page.goto(`${url}#tensor=absent&of=tensors.tfrecord`);
  await eventually(page.getByRole("alert"), /"absent", which is not in "tensors.tfrecord"/);
  await page.getByRole("option").first().click();
  await eventually(page.getByRole("alert"), []);
});

test("a sample, a paste and the theme survive a reload", async (page) => {
  await openSample(page, "Many dtypes");
  await goDeep(page);
  await press(page, "Dark theme");
  await page.reload();
  await assertDeep(page);
  assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
  await paste(page, "dtype: DT_STRING string_val: 'a&b=#%2F+'");
  await eventually(page.getByRole("gridcell"), ['"a&b=#%2F+"']);
  await page.reload();
  await eventually(page.getByRole("gridcell"), ['"a&b=#%2F+"']);
  await page.goBack();
  await assertDeep(page);
});

test("a picked file is asked for again after a reload, and opens at the same place", async (page) => {
  await pick(page, TENSORS);
  await goDeep(page);
  await page.reload();
  await eventually(page.getByRole("status"), /Open tensors\.tfrecord again/);
  await pick(page, TENSORS);
  await assertDeep(page);

  await pickFolder(page, fixture("files/checkpoint_v2/grid"));
  await openTab(page, "Table");
  await eventually(() => page.url(), /tab=Table/);
  await page.reload();
  await eventually(page.getByRole("status"), /Open grid again/);
  await pickFolder(page, fixture("files/checkpoint_v2/grid"));
  await eventually(tab(page), "Table");
  await eventually(heading(page), "grid/ckpt");
});

test("a cancelled read leaves the tensor that was on show", async (page) => {
  const large = { name: "z.npy", bytes: toNpy(tensor(new Float64Array(5_000_000))) };
  await pick(page, TENSORS, large);
  await goDeep(page);
  await holdLargeReads(page);
  await chooseEntry(page, "z.npy");
  await press(page, "Cancel");
  await page.getByRole("searchbox").fill("uint16");
  await eventually(page.getByRole("option", { selected: true }), /uint16/);
  await assertDeep(page);
});

test("cancelled work says so, and can be tried again", async (page) => {
  const bytes = writeRecords(
    [1, 2, 3].map((value) => tensor(new Float32Array(1_000_000).map((_, i) => i * value))),
  );
  await pick(page, { name: "large.tfrecord", bytes });
  await eventually(page.locator(".entry-count"), "3 tensors");
  await page.locator(".line-plot").waitFor();
  const release = await holdLargeReads(page);
  await openTab(page, "Bytes");
  await press(page, "Cancel");
  await eventually(page.locator(".cancelled"), /Reading the bytes was cancelled/);
  await release();
  await press(page, "Try again");
  await eventually(page.locator(".notes"), /1,000,000 values stored/);
});

test("a cancel that replaces the worker keeps the tensor, slice, search and reference", async (page) => {
  const slow = (value) =>
    tensorProto(1, [80, 20], field(5, new Uint8Array(Float32Array.of(value).buffer)));
  await pick(page, { name: "reference.pb", bytes: slow(2) });
  await openTab(page, "Compare");
  await press(page, "Keep as reference");
  await page.getByText("This is the reference").waitFor();
  await pick(page, { name: "slow.pb", bytes: slow(0.1234567) }, TENSORS);
  await chooseEntry(page, "slow");
  await eventually(heading(page), "slow.pb");
  await openTab(page, "Values");
  await enter(page, "Slice", "5:9, 7:9");
  await assertSelected(page, "[5, 7]");
  await hangOnExport(page);
  await press(page, "Export");
  await page.getByRole("button", { name: "CSV" }).click();
  await Promise.all([page.waitForEvent("worker"), press(page, "Cancel")]);
  await page.getByRole("grid").press("ArrowDown");
  await assertSelected(page, "[6, 7]", "0.1234567");
  await eventually(valueOf(page, "textbox", "Slice"), "5:9, 7:9");
  await eventually(page.locator(".entry-count"), "1 of 20 tensors");
  await openTab(page, "Compare");
  await eventually(page.locator(".readout"), "[6, 7] is 0.1234567 here and 2 in the reference.");
});

test("moving on at once does not undo a cancel", async (page) => {
  const slow = tensorProto(1, [80, 20], field(5, new Uint8Array(Float32Array.of(0.1).buffer)));
  await pick(page, { name: "slow.pb", bytes: slow }, TENSORS);
  await chooseEntry(page, "slow");
  await eventually(heading(page), "slow.pb");
  await page.getByRole("searchbox").fill("uint16");
  await eventually(
    page.getByRole("option").filter({ hasText: "tensors.tfrecord" }),
    /^[^\n]*uint16[^\n]*$/,
  );
  await hangOnExport(page);
  await press(page, "Export");
  await page.getByRole("button", { name: "CSV" }).click();
  await page.getByRole("button", { name: "Cancel" }).waitFor();
  await page.evaluate(() => {
    document.querySelector(".task button").click();
    document.querySelector("[role=option].entry").click();
  });
  await eventually(page.locator(".summary code"), "uint16 [2, 4, 4]");
});

test("a typed slice outlasts a change of the rows", async (page) => {
  await showTensor(page, tensor(new Float32Array(240), [4, 6, 10]));
  await enter(page, "Slice", "1, 2:5, 3:7");
  await assertSelected(page, "[1, 2, 3]");
  await page.getByLabel("Rows").selectOption("0");
  await eventually(valueOf(page, "textbox", "Slice"), ":, 2:5, 3:7");
  await page.getByLabel("Rows").selectOption("1");
  await eventually(valueOf(page, "textbox", "Slice"), ":, 2:5, 3:7");
});

test("a word on the clipboard leaves the file open, and stays to be corrected", async (page) => {
  await pick(page, TENSORS);
  await eventually(heading(page), "record 0");
  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "dense/kernel");
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await eventually(page.getByRole("dialog").getByRole("alert"), /9 bytes that cannot be read/);
  assert.equal(await page.locator("textarea").inputValue(), "dense/kernel");
  await eventually(page.locator("h1"), "record 0");
  await page.locator("textarea").press("x");
  await eventually(page.getByRole("alert"), []);

  await paste(page, `b'${Buffer.from(encode(tensor([39, -2]))).toString("base64")}'`);
  await eventually(page.getByRole("gridcell"), ["39", "-2"]);
  await paste(page, "08 01 12 08");
  await press(page, "Edit the text");
  assert.equal(await page.locator("textarea").inputValue(), "08 01 12 08");
});

test("a log that grows while it is read opens, and a rewritten file is refused", async (page, t) => {
  const log = toDisk({
    name: "events.out.tfevents.1",
    bytes: concat(
      logHeader(),
      scalarRecords("loss", [
        [0, 5],
        [1, 6],
      ]),
    ),
  });
  const growing = await startView([log, "--no-open"]);
  t.after(growing.stop);
  await page.route(
    "**/files.json",
    async (route) => {
      const response = await route.fetch();
      appendFileSync(log, scalarRecords("loss", [[2, 7]]));
      await route.fulfill({ response });
    },
    { times: 1 },
  );
  await page.goto(growing.url);
  await chooseEntry(page, "step 1");
  await eventually(page.locator(".selected output"), "6");

  const records = (value, count) =>
    writeRecords(Array(count).fill(tensor(new Float32Array(400_000).fill(value))));
  const data = toDisk({ name: "data.tfrecord", bytes: records(1, 6) });
  const rewritten = await startView([data, "--no-open"]);
  t.after(rewritten.stop);
  await page.goto(rewritten.url);
  await eventually(page.locator(".entry-count"), "6 tensors");
  writeFileSync(data, records(2, 7));
  await chooseEntry(page, "record 1");
  await eventually(page.getByRole("alert"), /has changed since it was opened/);

  await pick(page, data);
  await eventually(page.locator(".entry-count"), "7 tensors");
  writeFileSync(data, records(3, 8));
  await chooseEntry(page, "record 3");
  await eventually(page.getByRole("alert"), /has changed or gone since it was picked/);
});

test("the tree is found again as it was left", async (page) => {
  const variant = (i) => field(15, field(1, utf8("own")), field(3, encode(tensor([i]))));
  const variants = Array.from({ length: 150 }, (_, i) => variant(i));
  await pick(page, { name: "variants.pb", bytes: tensorProto(21, [150], ...variants) });
  await press(page, "Next page");
  await page.locator("summary", { hasText: "[120]" }).click();
  await press(page, "Open [0]");
  await eventually(page.getByRole("gridcell"), ["120"]);
  await eventually(page.locator(":focus"), "Back to the tree");
  await page.keyboard.press("Enter");
  await eventually(page.locator(".pager"), /101–150/);
  await eventually(page.locator(":focus"), "Open");
});

test("the list can be widened, and an error goes with its cause", async (page) => {
  await pick(page, TENSORS);
  const width = async () => (await page.getByRole("navigation").boundingBox()).width;
  await page.getByRole("separator").hover();
  await page.mouse.down();
  await page.mouse.move(600, 300);
  await page.mouse.up();
  await eventually(width, 600);
  await page.getByRole("separator").press("ArrowLeft");
  await eventually(width, 560);

  await showTensor(page, tensor([1, 2, 3]));
  await eventually(heading(page), "tensor.pb");
  await enter(page, "Go to index", "9");
  await eventually(page.getByRole("alert"), /outside/);
  await page.getByRole("gridcell").last().click();
  await eventually(page.getByRole("alert"), []);
});
