import assert from "node:assert/strict";
import { decode, tensor } from "tensorproto";
import { open, toCsv, toNpy, writeRecords } from "tensorproto/files";
import { fromJson, fromText } from "tensorproto/messages";
import { readCorpus } from "../support/corpus.js";
import {
  assertSelected,
  colourAt,
  enter,
  eventually,
  openTab,
  pageTests,
  paste,
  pick,
  pixelsOf,
  saved,
  showTensor,
} from "../support/inspector.js";

const test = pageTests();
const verdict = (page) => page.locator(".verdict > p");

async function exported(page, format, part = /whole tensor/) {
  await page.getByRole("button", { name: "Export" }).click();
  await page.getByRole("radio", { name: part }).check();
  return (await saved(page, page.getByRole("button", { name: format }))).bytes;
}

test("compares with a tensor of another file, within a tolerance", async (page) => {
  await showTensor(
    page,
    tensor([
      [1, 2, 3],
      [4, 100, NaN],
    ]),
  );
  await openTab(page, "Compare");
  await page.getByRole("button", { name: "Keep as reference" }).click();
  await page.getByText("This is the reference").waitFor();
  await showTensor(
    page,
    tensor(
      [
        [1, 2.25, 3],
        [4, 99, NaN],
      ],
      { dtype: "float64" },
    ),
    "other.pb",
  );
  await eventually(verdict(page), "2 mismatches in 6 values");
  await eventually(page.locator(".verdict dd"), ["1 [1, 1]", "0.125", "[0, 1]"]);

  const pixels = await pixelsOf(page.locator(".heatmap canvas"));
  assert.deepEqual(colourAt(pixels, 1, 1), [5, 48, 97]);
  assert.ok(colourAt(pixels, 0, 1)[0] > colourAt(pixels, 0, 1)[2] + 30);
  assert.deepEqual(colourAt(pixels, 1, 2), colourAt(pixels, 0, 0));
  await page.getByRole("button", { name: "[1, 1]" }).click();
  await assertSelected(page, "[1, 1]");
  await eventually(page.locator(".readout"), "[1, 1] is 99 here and 100 in the reference.");

  await enter(page, "Absolute tolerance", "0.25");
  await eventually(verdict(page), "1 mismatch in 6 values");
  await enter(page, "Relative tolerance", "1e-2");
  await eventually(verdict(page), "All 6 match");
  await eventually(page.locator(".verdict > b"), "1 of them is NaN in both");
  await enter(page, "Relative tolerance", "0,01");
  await eventually(page.getByRole("alert"), /found "0,01"/);
  await enter(page, "Relative tolerance", "0");
  await showTensor(page, tensor([1, 2]));
  await eventually(page.getByRole("tab", { selected: true }), "Values");
  await openTab(page, "Compare");
  await eventually(page.getByRole("alert"), /one shape, found \[2\] and \[2, 3\]/);
});

test("compares with a tensor of the same file", async (page) => {
  const bytes = writeRecords([tensor(["a", "b"]), tensor([1]), tensor(["a", "c"])]);
  await pick(page, { name: "three.tfrecord", bytes });
  await openTab(page, "Compare");
  await eventually(page.getByLabel("Compare with").locator("option"), [
    "a tensor of the same shape…",
    "record 2",
  ]);
  await page.getByLabel("Compare with").selectOption("record 2");
  await eventually(verdict(page), "1 mismatch in 2 values");
});

test("exports the tensor or the current slice in each format", async (page) => {
  const whole = tensor(
    new BigInt64Array(24).map((_, i) => 2n ** 62n + BigInt(i)),
    { shape: [2, 3, 4] },
  );
  const part = tensor(
    BigInt64Array.from([17, 18, 21, 22], (i) => whole.data[i]),
    { shape: [2, 2] },
  );
  await showTensor(page, whole);
  await enter(page, "Slice", "1, 1:, 1:3");
  await assertSelected(page, "[1, 1, 1]");
  for (const [scope, expected] of [
    [/whole tensor/, whole],
    [/current slice/, part],
  ]) {
    assert.deepEqual(decode(await exported(page, "TensorProto", scope)), expected);
    assert.deepEqual(fromJson(await exported(page, "JSON", scope)), expected);
    assert.deepEqual(fromText(await exported(page, "Text format", scope)), expected);
    assert.deepEqual(new Uint8Array(await exported(page, "NumPy", scope)), toNpy(expected));
    assert.equal(String(await exported(page, "CSV", scope)), toCsv(expected));
  }
});

test("float16 stays float16 in NumPy, and bfloat16 becomes float32", async (page) => {
  for (const [dtype, written] of [
    ["float16", "float16"],
    ["bfloat16", "float32"],
  ]) {
    await showTensor(page, tensor([1.5, -2], { dtype }));
    await eventually(page.locator(".summary code"), `${dtype} [2]`);
    const bytes = new Uint8Array(await exported(page, "NumPy"));
    assert.deepEqual(bytes, toNpy(tensor([1.5, -2], { dtype: written })));
  }
});

test("the dtypes of two and four bits are shown and exported", async (page) => {
  for (const [dtype, values] of [
    ["int2", [-2, 1, 0]],
    ["uint2", [3, 1, 0]],
    ["float4_e2m1fn", [-1.5, 6, 0]],
  ]) {
    const shown = tensor(values, { dtype });
    await showTensor(page, shown);
    await eventually(page.locator(".summary code"), `${dtype} [3]`);
    await assertSelected(page, "[0]", String(values[0]));
    assert.deepEqual(decode(await exported(page, "TensorProto")), shown);
    assert.equal(String(await exported(page, "CSV")), toCsv(shown));
    const npy = await open(new Uint8Array(await exported(page, "NumPy")));
    for await (const entry of npy) assert.deepEqual([...(await entry.read()).data], values);
  }
});

test("says when a format cannot hold the tensor", async (page) => {
  await paste(
    page,
    readCorpus("tensors").find(({ name }) => name === "variant/optional-serialize").proto,
  );
  await page.getByRole("button", { name: "Export" }).click();
  await page.getByRole("button", { name: "NumPy" }).click();
  await eventually(page.getByRole("dialog").getByRole("alert"), /variant/);
});
