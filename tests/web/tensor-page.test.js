// The page says what is so, about the tensor that it names.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { encode, tensor } from "tensorproto";
import { open, toNpy, writeRecords } from "tensorproto/files";
import { concat } from "../support/bytes.js";
import { fixture } from "../support/corpus.js";
import {
  assertSelected,
  chooseEntry,
  enter,
  eventually,
  folderOf,
  heading,
  holdLargeReads,
  notices,
  openTab,
  pageTests,
  paste,
  pick,
  pickFolder,
  press,
  saved,
  showTensor,
} from "../support/inspector.js";
import { logHeader, pluginRecord, scalarRecords } from "./logs.js";

const test = pageTests();
const read = (path) => readFileSync(fixture(`files/${path}`));
const filled = (value) => tensor(new Float32Array(1_000_000).fill(value));
const npy = (name, values) => ({ name, bytes: toNpy(values) });
const pickLog = (page, ...records) =>
  pick(page, { name: "events.out.tfevents.1", bytes: concat(logHeader(), ...records) });

test("a logged histogram is drawn as one", async (page) => {
  const rows = [1, 10, 40, 10, 1].map((count, i) => [i - 2.5, i - 1.5, count]);
  await pickLog(
    page,
    pluginRecord("w", "histograms", 0, encode(tensor(rows, { dtype: "float64" }))),
  );
  await page.getByRole("option").click();
  await eventually(page.getByRole("tab"), ["Histogram", "Values", "Bytes", "Compare"]);
  await eventually(
    page.locator(".summary span"),
    "A histogram of 62 values, from -2.5 to 2.5, mean about 0",
  );
  assert.equal(await page.getByRole("region", { name: "Statistics" }).count(), 0);
  await page.locator(".buckets-plot .u-over").hover();
  await eventually(page.locator(".readout"), "From -0.5 to 0.5: 40 values");
});

test("an export is of the tensor on show, while another loads", async (page) => {
  await pick(page, npy("a.npy", tensor([1, 2])), npy("large.npy", filled(7)));
  await chooseEntry(page, "a.npy");
  await eventually(heading(page), "a.npy");
  const release = await holdLargeReads(page);
  await chooseEntry(page, "large");
  await press(page, "Export");
  await release();
  // The dialog belongs to the tensor that it was opened for, and goes with it.
  await eventually(heading(page), "large.npy");
  assert.equal(await page.getByRole("dialog").count(), 0);

  await chooseEntry(page, "a.npy");
  await eventually(heading(page), "a.npy");
  await holdLargeReads(page);
  await chooseEntry(page, "large");
  await press(page, "Export");
  const { name, bytes } = await saved(page, page.getByRole("button", { name: "CSV" }));
  assert.deepEqual([name, String(bytes).match(/\d+/g)], ["a.csv", ["1", "2"]]);
});

test("a cancelled reference does not come back", async (page) => {
  await pick(page, npy("a.npy", filled(1)), npy("b.npy", filled(1)), npy("c.npy", filled(2)));
  await openTab(page, "Compare");
  const release = await holdLargeReads(page);
  await page.getByLabel("Compare with").selectOption("b.npy");
  await press(page, "Cancel");
  await page.getByLabel("Compare with").selectOption("c.npy");
  await release();
  await eventually(page.locator(".reference b"), "c.npy");
  await eventually(page.locator(".verdict > p"), "1,000,000 mismatches in 1,000,000 values");
});

test("the reference is known when it is met again, and namesakes are offered first", async (page) => {
  const steps = Array.from({ length: 250 }, (_, i) =>
    pluginRecord(`w${i}`, "", 0, encode(tensor([i, 1]))),
  );
  const log = (name) => ({ name, bytes: concat(logHeader(), ...steps) });
  await pick(page, log("a.tfevents"), log("b.tfevents"));
  await chooseEntry(page, "w240 a.tfevents");
  await eventually(heading(page), "w240");
  await openTab(page, "Compare");
  await eventually(
    page.getByLabel("Compare with").locator("option").nth(1),
    "w240 (step 0, b.tfevents)",
  );
  await press(page, "Keep as reference");
  await chooseEntry(page, "w241");
  await eventually(page.locator(".verdict > p"), "1 mismatch in 2 values");
  await eventually(page.locator(".reference b"), "w240 (step 0, a.tfevents)");
  await chooseEntry(page, "w240 a.tfevents");
  await page.getByText("This is the reference").waitFor();
});

test("a damaged or incomplete file is announced on opening", async (page) => {
  const records = writeRecords(Array(1000).fill(tensor([1])));
  await pick(page, { name: "cut.tfrecord", bytes: records.subarray(0, 0.6 * records.length + 5) });
  await eventually(notices(page), /cut\.tfrecord: .*record 600/);
  await press(page, "Show");
  await page.locator(".byte.failing").waitFor();

  const shard = read("checkpoint_v2/many_keys/ckpt.data-00000-of-00001").subarray(0, 100);
  const index = read("checkpoint_v2/many_keys/ckpt.index");
  await pick(
    page,
    { name: "ckpt.index", bytes: index },
    { name: "ckpt.data-00000-of-00001", bytes: shard },
  );
  await eventually(notices(page), /ckpt: [\d,]+ tensors cannot be read.*cut short/);

  await pickFolder(
    page,
    folderOf("model", { "saved_model.pb": read("saved_model/tf2/saved_model.pb") }),
  );
  await eventually(notices(page), /variables/);
  await pickFolder(page, fixture("files/saved_model/tf2"));
  await eventually(page.locator(".entries h2"), "tf2");
  assert.equal(await notices(page).count(), 0);
});

test("a search for a record, a step or a shape finds just that", async (page) => {
  const matrix = tensor(new Float32Array(12), { shape: [4, 3] });
  await pick(page, {
    name: "r.tfrecord",
    bytes: writeRecords([...Array(30).fill(tensor([1.5])), matrix]),
  });
  for (const [query, title] of [
    ["float record 2", "record 2"],
    ["[4,3]", "record 30"],
    ["record 3", "record 3"],
    ["[4, 3]", "record 30"],
  ]) {
    await chooseEntry(page, query);
    await eventually(heading(page), title);
    await eventually(page.locator(".entry-name"), [title]);
  }
  await pickLog(
    page,
    scalarRecords("loss", [
      [0, 5],
      [32, 6],
      [320, 7],
    ]),
  );
  await eventually(page.locator(".entry-count"), "3 tensors");
  await chooseEntry(page, "step 32");
  await eventually(page.locator(".selected output"), "6");
  await eventually(page.locator(".entry-count"), "1 of 3 tensors");
});

test("Enter waits for a record that the listing has not yet come to", async (page) => {
  const thousand = writeRecords(Array(1000).fill(tensor([1])));
  await pick(page, {
    name: "many.tfrecord",
    bytes: concat(...Array(300).fill(thousand), writeRecords([tensor([5])])),
  });
  await chooseEntry(page, "record 300000");
  await assertSelected(page, "[0]", "5");
});

test("statistics and elements do not pass for what they are not", async (page) => {
  await showTensor(
    page,
    tensor(new BigInt64Array(100).map((_, i) => 1700000000000000000n + BigInt(i))),
  );
  await eventually(
    page.locator(".summary span"),
    "100 values, from 1700000000000000000 to 1700000000000000099, mean 1700000000000000050",
  );
  await eventually(
    page.getByRole("region", { name: "Statistics" }).locator("dd").nth(3),
    "28.8661",
  );
  await showTensor(page, tensor([1e9, 1e9 + 0.5], { dtype: "float64" }));
  await eventually(
    page.locator(".summary span"),
    "2 values, from 1000000000 to 1000000000.5, mean 1000000000.25",
  );
  await showTensor(
    page,
    tensor(
      [
        { re: 1, im: 0 },
        { re: 0, im: -1 },
      ],
      { dtype: "complex64" },
    ),
  );
  await eventually(page.locator(".summary span"), "2 values, all of magnitude 1");
  await showTensor(page, tensor([3.140625], { dtype: "bfloat16" }));
  await assertSelected(page, "[0]", "3.140625");
  await eventually(page.getByRole("gridcell"), ["3.140625 0x4049"]);
});

test("the details follow the selected step, and the slice follows the line", async (page) => {
  await pickLog(
    page,
    scalarRecords("loss", [
      [0, 5],
      [10, 6],
      [990, 7],
    ]),
  );
  await page.getByRole("option").first().click();
  await page.getByRole("application").press("End");
  await eventually(page.locator(".selected output"), "7");
  await eventually(page.getByRole("region", { name: "Source" }), /Step990/);
  await page.keyboard.press("ArrowLeft");
  await eventually(page.locator(".readout"), "Step 10: 6");
  await openTab(page, "Values");
  await eventually(page.getByRole("gridcell"), ["6"]);

  await showTensor(page, tensor(new Float32Array(60), { shape: [3, 4, 5] }));
  await openTab(page, "Line");
  const slice = () => page.getByRole("textbox", { name: "Slice" }).inputValue();
  await eventually(slice, "0, 0, :");
  for (const [axis, text] of [
    ["0", ":, 0, 0"],
    ["1", "0, :, 0"],
  ]) {
    await page.getByLabel("Along").selectOption(axis);
    await eventually(slice, text);
  }
});

test("a batch with channels first and a patch filter are read as such, and Read as is kept", async (page) => {
  const layout = page.getByLabel("Read as").locator("option:checked");
  const zeros = (...shape) => tensor(new Uint8Array(shape.reduce((a, b) => a * b)), { shape });
  await showTensor(page, zeros(16, 16, 3, 768));
  await eventually(layout, "Filters in colour");
  await showTensor(page, zeros(8, 3, 224, 224));
  await eventually(layout, "Channels, height, width");
  await page.getByLabel("Read as").selectOption("Grey, last two axes");
  await openTab(page, "Values");
  await openTab(page, "Image");
  await eventually(layout, "Grey, last two axes");
});

test(
  "the NaN button brings its tile into sight, each time",
  async (page) => {
    const data = new Float32Array(128 * 64);
    data[127 * 64 + 9] = NaN;
    await showTensor(page, tensor(data, { shape: [128, 8, 8] }));
    const sheet = page.locator(".sheet");
    await page.locator(".tile").last().waitFor();
    for (let presses = 0; presses < 2; presses++) {
      await sheet.evaluate((element) => element.scrollTo(0, 0));
      await press(page, "1 NaN");
      await eventually(async () => {
        const [outer, inner] = [
          await sheet.boundingBox(),
          await page.locator(".cursor").boundingBox(),
        ];
        return inner.y > outer.y && inner.y < outer.y + outer.height;
      }, true);
    }
  },
  { viewport: { width: 1100, height: 500 } },
);

test("a click on a mark selects its NaN, and clipping brings out the other values", async (page) => {
  const data = new Float32Array(1500 * 1500).map((_, at) => Math.sin(Math.floor(at / 150_000)));
  data[700 * 1500 + 901] = NaN;
  data[5] = 1e6;
  await showTensor(page, tensor(data, { shape: [1500, 1500] }));
  await page.locator(".mark").waitFor();
  const { x, y } = await page.locator(".mark").boundingBox();
  await page.mouse.click(x + 3, y + 3);
  await assertSelected(page, "[700, 901]", "nan");
  await page.getByLabel("Clip outliers").check();
  await eventually(page.locator(".ramp span"), ["-1", "0", "1"]);
});

test("a line is drawn past NaNs", async (page) => {
  await showTensor(page, tensor(new Float32Array(5000).map((_, i) => (i % 2 ? NaN : i))));
  const isDrawn = (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((red, at) => at % 4 === 0 && red < 60 && data[at + 2] > 170).length > 500;
  };
  await eventually(() => page.locator(".line-plot canvas").evaluate(isDrawn), true);
});

test("a slice shows its long axes", async (page) => {
  await showTensor(
    page,
    tensor(
      new Int32Array(2 * 2 * 3 * 3 * 4).map((_, i) => i),
      { shape: [2, 2, 3, 3, 4] },
    ),
  );
  await openTab(page, "Values");
  await enter(page, "Slice", "1,1:-:-:2,1:3,1");
  await eventually(page.getByRole("gridcell"), ["83", "95", "107", "119", "131", "143"]);
});

test("a fill is pointed out, and a broken field is named", async (page) => {
  await paste(page, "dtype: DT_FLOAT tensor_shape { dim { size: 600 } } float_val: 1.5");
  await eventually(page.locator(".fill"), "1 value stored, repeated 600 times.");
  await paste(page, "08 01 12 04 12 02 08 03 22 0c 00 00 80 3f 00 00");
  await eventually(page.getByRole("alert"), /tensor_content/);
});

test("an export casts for NumPy, saves a picture, and is named for its file", async (page) => {
  const values = tensor(
    [
      [1.5, -2],
      [3.140625, 0],
    ],
    { dtype: "bfloat16" },
  );
  const file = (name) => ({ name, bytes: writeRecords([values]) });
  await pick(page, file("first.tfrecord"), file("second.tfrecord"));
  await chooseEntry(page, "second");
  await eventually(page.getByRole("region", { name: "Source" }), /second/);
  await openTab(page, "Heatmap");
  await page.locator(".heatmap").waitFor();
  await press(page, "Export");
  const array = await saved(page, page.getByRole("button", { name: "NumPy" }));
  assert.equal(array.name, "second_tfrecord_record_0.npy");
  const { data } = await (await (await open(array.bytes)).get("")).read();
  assert.deepEqual(data, Float32Array.of(1.5, -2, 3.140625, 0));
  await press(page, "Export");
  const { bytes } = await saved(page, page.getByRole("button", { name: "Picture" }));
  const { width } = await page.locator(".heatmap").boundingBox();
  assert.deepEqual([String(bytes.subarray(1, 4)), bytes.readUInt32BE(16)], ["PNG", width]);
});
