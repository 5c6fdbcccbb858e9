import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { decode, tensor } from "tensorproto";
import { fixture, readCorpus } from "../support/corpus.js";
import {
  assertSelected,
  enter,
  eventually,
  openTab,
  pageTests,
  paste,
  pick,
  showTensor,
} from "../support/inspector.js";

const test = pageTests();
const MATRIX = fixture("files/tensor/matrix_nan_inf.pb");
const counting = (...shape) =>
  tensor(
    new Int32Array(shape.reduce((a, b) => a * b)).map((_, i) => i),
    { shape },
  );
const cells = (page) => page.getByRole("gridcell");
const selectedCell = (page) => page.getByRole("gridcell", { selected: true });

test("summarises a tensor, and goes to each NaN and infinity", async (page) => {
  const values = [...decode(readFileSync(MATRIX)).data];
  const finite = values.filter(Number.isFinite);
  const mean = finite.reduce((a, b) => a + b) / finite.length;
  await pick(page, MATRIX);
  await eventually(
    page.locator(".summary"),
    /^float32 \[44, 63\] 2,772 values.*3 NaN 3 infinities$/,
  );
  const shown = await page
    .getByRole("region", { name: "Statistics" })
    .locator("dd")
    .allTextContents();
  assert.deepEqual(
    shown.slice(0, 3),
    [Math.min(...finite), Math.max(...finite), mean].map((value) => value.toPrecision(6)),
  );

  await openTab(page, "Values");
  const isInfinite = (value) => Math.abs(value) === Infinity;
  for (const [name, isSought] of [
    ["3 NaN", Number.isNaN],
    ["3 infinities", isInfinite],
  ]) {
    const positions = values.flatMap((value, at) => (isSought(value) ? [at] : []));
    for (const at of [...positions, positions[0]]) {
      await page.getByRole("button", { name }).click();
      await assertSelected(page, `[${Math.floor(at / 63)}, ${at % 63}]`);
      await eventually(
        selectedCell(page),
        String(values[at]).replace("Infinity", "inf").toLowerCase(),
      );
    }
  }
});

test("draws the histogram and reads out a bar", async (page) => {
  await showTensor(page, tensor([0, 0, 0, 0, 2, 2], { dtype: "int32" }));
  const heights = () =>
    page.locator(".histogram canvas").evaluate((canvas) =>
      [1, 3, 5].map((sixths) => {
        const { data } = canvas
          .getContext("2d")
          .getImageData((canvas.width * sixths) / 6, 0, 1, canvas.height);
        return Math.round(
          (10 * data.filter((alpha, i) => i % 4 === 3 && alpha).length) / canvas.height,
        );
      }),
    );
  await eventually(heights, [10, 0, 5]);
  await page.locator(".histogram").hover({ position: { x: 220, y: 40 } });
  await eventually(page.locator(".histogram-axis"), "2: 2 values");
});

test("shows each kind of element exactly", async (page) => {
  for (const [values, dtype, expected] of [
    [[2n ** 63n - 1n, -(2n ** 63n)], "int64", ["9223372036854775807", "-9223372036854775808"]],
    [[2n ** 64n - 1n], "uint64", ["18446744073709551615"]],
    [[0.1, -0, 5e-324], "float64", ["0.1", "-0", "5e-324"]],
    [[1.5, -2], "float16", ["1.5 0x3e00", "-2 0xc000"]],
    [[1.5], "bfloat16", ["1.5 0x3fc0"]],
    [[1.5], "float8_e4m3fn", ["1.5 0x3c"]],
    [
      [
        { re: 1, im: -2 },
        { re: 0.5, im: 3 },
      ],
      "complex64",
      ["1-2j", "0.5+3j"],
    ],
    [[true, false], "bool", ["true", "false"]],
    [[-8, 7], "int4", ["-8", "7"]],
    [["né", Uint8Array.of(255, 0)], "string", ['"né"', '"\\xff\\x00"']],
  ]) {
    await showTensor(page, tensor(values, { dtype }));
    await eventually(cells(page), expected);
    assert.ok(
      await cells(page).evaluateAll((all) =>
        all.every((cell) => cell.scrollWidth <= cell.clientWidth),
      ),
      dtype,
    );
  }
  await page.getByLabel("Show as hex").check();
  await eventually(cells(page), ["6e c3 a9", "ff 00"]);
  await showTensor(page, tensor([], { shape: [0, 3] }));
  await eventually(page.getByRole("tabpanel"), "This tensor has no elements.");
});

test("reaches every row of a grid taller than a page can be", async (page) => {
  await showTensor(page, counting(3_000_000, 2));
  await openTab(page, "Values");
  const grid = page.getByRole("grid");
  for (const [key, expected] of [
    ["ArrowRight", 1],
    ["ArrowDown", 3],
    ["PageDown", 43],
    ["Home", 42],
    ["Control+End", 5_999_999],
    ["ArrowUp", 5_999_997],
    ["Control+Home", 0],
  ]) {
    await grid.press(key);
    await eventually(selectedCell(page), String(expected));
  }
  await enter(page, "Go to index", "1234567, 1");
  await eventually(selectedCell(page), "2469135");
  const [outer, inner] = [await grid.boundingBox(), await selectedCell(page).boundingBox()];
  assert.ok(inner.y > outer.y && inner.y + inner.height < outer.y + outer.height);
  assert.ok((await cells(page).count()) < 100);
  await enter(page, "Go to index", "7");
  await assertSelected(page, "[3, 1]", "7");
  await grid.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await eventually(cells(page).last(), "5999999");
  await enter(page, "Go to index", "0, 2");
  await eventually(page.getByRole("alert"), "Index 2 is outside axis 1, which has size 2.");
});

test("shows any two axes, with sliders for the rest", async (page) => {
  await showTensor(page, counting(2, 2, 2, 2, 2));
  await eventually(cells(page), ["0", "1", "2", "3"]);
  await page.getByRole("slider", { name: "Axis 0" }).press("ArrowRight");
  await eventually(cells(page), ["16", "17", "18", "19"]);
  await page.getByLabel("Rows").selectOption("1");
  await eventually(cells(page), ["16", "17", "24", "25"]);
  await page.getByLabel("Rows").selectOption("4");
  await eventually(cells(page), ["16", "24", "17", "25"]);
});

test("takes a slice in NumPy's or TensorFlow's notation", async (page) => {
  await showTensor(page, counting(2, 3, 4));
  for (const [slice, expected] of [
    ["1, 1:, :2", [16, 17, 20, 21]],
    ["[..., -1]", [3, 7, 11, 15, 19, 23]],
    ["0, 2", [8, 9, 10, 11]],
    ["1,1:-:3,1", [15, 19, 23]],
  ]) {
    await enter(page, "Slice", slice);
    await eventually(cells(page), expected.map(String));
  }
  for (const [slice, cause] of [
    ["0, 0, 0, 0", /at most 3 axes, found 4/],
    ["::2", /step of 1/],
    ["0, 2:1", /takes nothing from axis 1/],
    ["x", /found "x"/],
  ]) {
    await enter(page, "Slice", slice);
    await eventually(page.getByRole("alert"), cause);
  }
});

test("unfolds variants as a tree, and opens a tensor inside", async (page) => {
  const corpus = readCorpus("tensors");
  const named = (name) => corpus.find((line) => line.name === name).proto;
  await paste(page, named("variant/list-some-unset-serialize"));
  await eventually(page.locator(".tree"), /TensorList of \d items.*not set/s);
  await paste(page, named("variant/ragged-int64-serialize"));
  await eventually(page.locator(".tree"), /Ragged tensor.*row splits 0.*values int64/s);
  const values = decode(
    Buffer.from(named("variant/ragged-int64-serialize"), "base64"),
  ).data[0].tensors.at(-1);
  await page.getByRole("button", { name: "Open values" }).click();
  await eventually(cells(page), Array.from(values.data, String));
  await page.getByRole("button", { name: "Back to the tree" }).click();
  await eventually(page.locator(".tree"), /Ragged tensor/);
});
