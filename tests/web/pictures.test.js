import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { decode, tensor } from "tensorproto";
import { open, writeRecords } from "tensorproto/files";
import { concat, field, tag, utf8, varintField } from "../support/bytes.js";
import { fixture } from "../support/corpus.js";
import {
  assertSelected,
  chooseEntry,
  colourAt,
  enter,
  eventually,
  openTab,
  pageTests,
  pick,
  pixelsOf,
  showTensor,
  startView,
  toDisk,
} from "../support/inspector.js";

const test = pageTests();
const sample = (name) => fixture(`files/tensor/${name}.pb`);
const read = (name) => decode(readFileSync(sample(name)));
const heatmap = (page) => pixelsOf(page.locator(".heatmap canvas"));
const tiles = (page) => page.locator(".tile canvas");

const [NAN, INFINITY, MINUS_INFINITY] = [
  [255, 0, 255],
  [255, 140, 0],
  [0, 229, 255],
];

async function pointAt(page, locator, across, down) {
  const { x, y, width, height } = await locator.boundingBox();
  await page.mouse.move(x + across * width, y + down * height);
}

test("a heatmap diverges around zero and marks what is not finite", async (page) => {
  await pick(page, sample("matrix_nan_inf"));
  const pixels = await heatmap(page);
  assert.deepEqual([pixels.height, pixels.width], [44, 63]);
  read("matrix_nan_inf").data.forEach((value, at) => {
    const colour = colourAt(pixels, 0, at);
    const [red, , blue] = colour;
    if (Number.isNaN(value)) assert.deepEqual(colour, NAN);
    else if (!Number.isFinite(value))
      assert.deepEqual(colour, value > 0 ? INFINITY : MINUS_INFINITY);
    else if (Math.abs(value) > 0.1) assert.equal(red > blue, value > 0);
    else if (Math.abs(value) < 0.01) assert.ok(Math.min(...colour) > 230);
  });
  await eventually(page.locator(".legend span:not(.swatch)"), [
    "-1.07",
    "0",
    "1.07",
    "nan",
    "inf",
    "-inf",
  ]);
});

test("values of one sign run from dark to light, whatever their range", async (page) => {
  for (const [low, high] of [
    [3, 9],
    [5e-324, 2e-323],
    [1e308, 1.7e308],
  ]) {
    await showTensor(
      page,
      tensor(
        [
          [low, high],
          [low, low],
        ],
        { dtype: "float64" },
      ),
      `${low}.pb`,
    );
    await eventually(page.getByRole("heading", { level: 1 }), `${low}.pb`);
    await openTab(page, "Heatmap");
    assert.deepEqual((await heatmap(page)).data.slice(0, 8), [68, 1, 84, 255, 253, 231, 37, 255]);
  }
});

test("a heatmap zooms, pans and reads out the value under the pointer", async (page) => {
  const data = new Float32Array(1500 * 1500).map((_, at) => at);
  data[700 * 1500 + 900] = NaN;
  await showTensor(page, tensor(data, { shape: [1500, 1500] }));
  await page.locator(".mark").waitFor();
  // Though the picture is smaller than the tensor, the one NaN keeps a pixel.
  const magenta = await page.locator(".heatmap canvas").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return [
      canvas.width < 1500,
      new Uint32Array(data.buffer).filter((pixel) => pixel === 0xffff00ff).length,
    ];
  });
  assert.deepEqual(magenta, [true, 1]);

  await page.getByRole("button", { name: "1 NaN" }).click();
  await assertSelected(page, "[700, 900]", "nan");
  const zoomIn = page.getByRole("button", { name: "Zoom in" });
  while (await zoomIn.isEnabled()) await zoomIn.click();
  await eventually(() => page.locator(".heatmap canvas").evaluate(({ width }) => width < 20), true);
  await pointAt(page, page.locator(".cursor"), 1.5, 0.5);
  await eventually(page.getByRole("tooltip"), `[700, 901] ${700 * 1500 + 901}`);
  await page.mouse.down();
  await page.mouse.up();
  await assertSelected(page, "[700, 901]");

  const before = await page.locator(".cursor").boundingBox();
  await page.mouse.down();
  await pointAt(page, page.locator(".cursor"), -1.5, 0.5);
  await page.mouse.up();
  await eventually(
    async () =>
      Math.round((before.x - (await page.locator(".cursor").boundingBox()).x) / before.width),
    2,
  );
  await page.getByRole("button", { name: "Fit" }).click();
  await page.locator(".mark").waitFor();
});

test("an RGB image is drawn pixel for pixel", async (page) => {
  await pick(page, sample("rgb_image"));
  const { width, height, data } = await pixelsOf(tiles(page));
  assert.deepEqual([height, width], [90, 133]);
  assert.deepEqual(
    data.filter((_, at) => at % 4 < 3),
    [...read("rgb_image").data],
  );
  await pointAt(page, tiles(page), 10.5 / 133, 20.5 / 90);
  const channels = [
    ...read("rgb_image")
      .data.subarray((20 * 133 + 10) * 3)
      .subarray(0, 3),
  ];
  await eventually(
    page.getByRole("tooltip").locator("div"),
    channels.map((value, z) => `[20, 10, ${z}] ${value}`),
  );
});

test("batches and filters are contact sheets", async (page) => {
  await pick(page, sample("grey_batch"));
  await eventually(() => tiles(page).count(), 12);
  const digit = read("grey_batch").data.subarray(7 * 784, 8 * 784);
  const seventh = await pixelsOf(tiles(page).nth(7));
  assert.deepEqual(
    seventh.data.filter((_, at) => at % 4 === 0),
    Array.from(digit, (value) => Math.round(255 * value)),
  );

  await pick(page, sample("conv_weights"));
  await eventually(() => tiles(page).count(), 16);
  const weights = read("conv_weights").data;
  const [low, high] = [Math.min(...weights), Math.max(...weights)];
  const level = (y, x, channel, filter) =>
    Math.round((255 * (weights[((y * 5 + x) * 3 + channel) * 16 + filter] - low)) / (high - low));
  assert.deepEqual(
    colourAt(await pixelsOf(tiles(page).nth(9)), 1, 3),
    [0, 1, 2].map((channel) => level(1, 3, channel, 9)),
  );
  await page.getByLabel("Read as").selectOption("Filters, one tile per channel");
  await eventually(() => tiles(page).count(), 48);
  assert.equal(colourAt(await pixelsOf(tiles(page).nth(2 * 16 + 5)), 4, 0)[0], level(4, 0, 2, 5));
});

test("a long batch with channels first is paged, and follows the selection", async (page) => {
  const data = new Uint8Array(200 * 3 * 64).map((_, at) =>
    Math.floor(at / 64) % 3 === 1 ? Math.floor(at / 192) : 0,
  );
  await showTensor(page, tensor(data, { shape: [200, 3, 8, 8] }));
  await eventually(page.locator(".pager"), /1–128 of 200/);
  await enter(page, "Go to index", "199, 0, 0, 0");
  await eventually(async () => colourAt(await pixelsOf(tiles(page).last()), 0, 0), [0, 199, 0]);
});

test("PNG and JPEG strings are previewed, and nothing else is", async (page) => {
  const encoded = await page.evaluate(() => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 12, height: 8 });
    Object.assign(canvas.getContext("2d"), { fillStyle: "#00f" }).fillRect(0, 0, 12, 8);
    return ["image/png", "image/jpeg"].map((type) => canvas.toDataURL(type).split(",")[1]);
  });
  const strings = [
    ...encoded.map((text) => Buffer.from(text, "base64")),
    '<svg xmlns="http://www.w3.org/2000/svg"/>',
  ];
  await showTensor(page, tensor(strings));
  await eventually(page.locator("figcaption"), /^\[0\] PNG 12 × 8, .*\n\[1\] JPEG 12 × 8, [^\n]*$/);
  const blues = await page.locator(".preview img").evaluateAll((images) =>
    images.map((image) => {
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      context.drawImage(image, 0, 0);
      return context.getImageData(0, 0, 1, 1).data[2];
    }),
  );
  assert.ok(blues.every((blue) => blue > 250));
});

test("a vector's line keeps a lone spike, and zooms", async (page) => {
  const data = new Float32Array(1_000_000);
  data[750_000] = 5;
  await showTensor(page, tensor(data));
  const spikeAt = () =>
    page.locator(".line-plot").evaluate((plot) => {
      const [canvas, over] = [plot.querySelector("canvas"), plot.querySelector(".u-over")];
      const { data } = canvas
        .getContext("2d")
        .getImageData(over.offsetLeft, canvas.height / 3, over.offsetWidth, 1);
      const x = data.findIndex((red, at) => at % 4 === 0 && data[at + 2] - red > 100) / 4;
      return Math.round((20 * x) / over.offsetWidth) / 20;
    });
  await eventually(spikeAt, 0.75);
  await pointAt(page, page.locator(".u-over").first(), 0.7, 0.5);
  await page.mouse.down();
  await pointAt(page, page.locator(".u-over").first(), 0.9, 0.5);
  await page.mouse.up();
  await eventually(spikeAt, 0.25);
});

test("a line is drawn for values of any size", async (page) => {
  for (const values of [
    [-1.7e308, 1.7e308],
    [1e16, 1e16 + 2],
    [0, 5e-324],
    [7, 7],
    [NaN, NaN],
    [1, 1 + 2 ** -52],
  ]) {
    await showTensor(page, tensor(values, { dtype: "float64" }), `${values}.pb`);
    await eventually(page.getByRole("heading", { level: 1 }), `${values}.pb`);
    await openTab(page, "Line");
    await page.locator(".line-plot canvas").waitFor();
    await page.getByRole("application").press("ArrowRight");
    await eventually(async () => Number(await page.locator(".readout b").textContent()), values[1]);
  }
});

test("a logged scalar is plotted over its steps", async (page) => {
  const path = fixture("files/events/tf2/events.out.tfevents.0.sample.v2");
  const losses = [];
  for await (const entry of await open(path)) {
    if (entry.name === "loss") losses.push([entry.step, (await entry.read()).data[0]]);
  }
  await pick(page, path);
  await chooseEntry(page, "loss");
  await page.getByRole("img", { name: `${losses.length} points` }).waitFor();
  const readout = async () => {
    const [, step, value] = /Step (\d+): (.*)/.exec(await page.locator(".readout").textContent());
    return [Number(step), Math.fround(value)];
  };
  await eventually(readout, losses[0]);
  await page.getByRole("application").press("End");
  await eventually(readout, losses.at(-1));
  await chooseEntry(page, "inputs");
  await eventually(() => page.locator(".preview img").count(), 2);
});

test("a long log is plotted without a request for each step", async (page, t) => {
  const simpleValue = (value) => concat(tag(2, 5), new Uint8Array(Float32Array.of(value).buffer));
  const time = concat(tag(1, 1), new Uint8Array(Float64Array.of(1e9).buffer));
  const event = (step) =>
    concat(
      time,
      varintField(2, step),
      field(5, field(1, field(1, utf8("loss")), simpleValue(step / 2))),
    );
  // The large last record pushes the others out of what the reader still holds.
  const last = concat(time, field(4, field(99, new Uint8Array(1 << 23))));
  const bytes = writeRecords([
    concat(time, field(3, utf8("brain.Event:2"))),
    ...Array.from({ length: 5000 }, (_, step) => event(step)),
    last,
  ]);
  const { url, stop } = await startView([
    toDisk({ name: "events.out.tfevents.1", bytes }),
    "--no-open",
  ]);
  t.after(stop);
  let requests = 0;
  page.on("request", () => requests++);
  await page.goto(url);
  await page.getByRole("option").first().click();
  await page.getByRole("img", { name: "5,000 points" }).waitFor();
  await page.getByRole("application").press("End");
  await eventually(page.locator(".readout"), "Step 4999: 2499.5");
  assert.ok(requests < 100, `${requests} requests`);
});
