// From a canvas to a model's input and back, against the formulas written out.
import assert from "node:assert/strict";
import { test } from "node:test";
import { cast, fromImage, reshape, tensor, toImage, transpose } from "tensorproto";
import { failsWith } from "../support/errors.js";
import { Random } from "../support/random.js";

const random = new Random(5);
const MEAN = [0.485, 0.456, 0.406];
const STD = [0.229, 0.224, 0.225];
/** The first is too small for a table of tones, and the last takes several blocks. */
const SIZES = [
  [3, 2],
  [19, 23],
  [101, 83],
];

function canvas(width, height) {
  const { data } = random.tensor("uint8", [height, width, 4]);
  return { width, height, data: new Uint8ClampedArray(data) };
}

function expectedOf({ width, height, data }, channels, tone) {
  const values = new Float64Array(width * height * channels).map((_, i) =>
    tone(data[4 * Math.floor(i / channels) + (i % channels)], i % channels),
  );
  return tensor(values, [height, width, channels]);
}

test("fromImage scales, normalizes and lays out in one call", () => {
  const cases = [
    [{ channels: 3 }, "uint8", (x) => x],
    [{ dtype: "float32" }, "float32", (x) => x / 255],
    [{ channels: 3, dtype: "float16", range: [-1, 1] }, "float16", (x) => (x / 255) * 2 - 1],
    [{ channels: 3, mean: MEAN, std: STD }, "float32", (x, c) => (x / 255 - MEAN[c]) / STD[c]],
    [
      { channels: 3, dtype: "float64", range: [0, 2], mean: MEAN },
      "float64",
      (x, c) => (x / 255) * 2 - MEAN[c],
    ],
    [{ channels: 3, dtype: "int8", range: [-128, 127] }, "int8", (x) => x - 128],
    [{ channels: 3, dtype: "int32" }, "int32", (x) => x],
    [{ dtype: "uint16" }, "uint16", (x) => x * 257],
  ];
  for (const image of SIZES.map((size) => canvas(...size))) {
    for (const [options, dtype, tone] of cases) {
      const expected = cast(expectedOf(image, options.channels ?? 4, tone), dtype);
      assert.deepEqual(fromImage(image, options), expected);
      assert.deepEqual(
        fromImage(image, { ...options, layout: "chw" }),
        transpose(expected, [2, 0, 1]),
      );
    }
  }
});

test("planes and bottom-up rows give what packed rows do", () => {
  const image = canvas(101, 83);
  const planes = fromImage(image, { layout: "chw" }).data;
  const flipped = fromImage({ ...image, channels: 4, stride: -404 }).data;
  for (const options of [
    {},
    { channels: 1 },
    { channels: 2, dtype: "float32", layout: "chw" },
    { range: [1, 0] },
  ]) {
    const expected = fromImage(image, options);
    assert.deepEqual(fromImage({ ...image, data: planes, planar: true }, options), expected);
    assert.deepEqual(
      fromImage({ ...image, data: flipped, channels: 4, stride: -404 }, options),
      expected,
    );
  }
});

test("toImage goes back, also from channels first and from a batch of one", () => {
  for (const image of SIZES.map((size) => canvas(...size))) {
    for (const dtype of ["float32", "float16", "float64"]) {
      for (const layout of ["hwc", "chw"]) {
        const options = { range: [-1, 1], layout };
        const input = fromImage(image, { ...options, dtype });
        assert.deepEqual(toImage(reshape(input, [1, 1, ...input.shape]), options), image);
      }
    }
  }
  const mask = tensor([[[0, 1, 0, 1, 1]]], { dtype: "uint8" });
  const { width, height, data } = toImage(mask, { range: [0, 1] });
  assert.deepEqual(
    [width, height, ...data.subarray(0, 8)],
    [5, 1, 0, 0, 0, 255, 255, 255, 255, 255],
  );
});

test("float32 rounds to the bytes that float64 does, whatever the values", () => {
  const values = Float32Array.from({ length: 9000 }, (_, i) => (i - 1000) / 5100);
  values.set([NaN, Infinity, -Infinity, 3e38, -0]);
  for (const shape of [
    [90, 100],
    [50, 60, 3],
    [45, 100, 2],
  ]) {
    const floats = tensor(values, shape);
    assert.deepEqual(toImage(floats), toImage(cast(floats, "float64")));
  }
});

test("a conversion that would lose the picture is refused", () => {
  const image = canvas(5, 6);
  const cases = [
    [{ dtype: "int8" }, "INVALID_VALUE", /int8 can hold, found 255/],
    [{ dtype: "uint8", range: [-1, 1] }, "INVALID_VALUE", /found -1/],
    [{ channels: 3, dtype: "uint8", mean: MEAN }, "INVALID_ARGUMENT", /float dtype/],
    [{ mean: MEAN }, "INVALID_ARGUMENT", /each of 4 channels, found 3/],
    [{ channels: 1, std: [0] }, "INVALID_ARGUMENT", /zero/],
    [{ layout: "nchw" }, "INVALID_ARGUMENT", /"chw"/],
    [{ dtype: "string" }, "UNSUPPORTED", /string/],
  ];
  for (const [options, code, message] of cases)
    assert.throws(() => fromImage(image, options), failsWith(code, message));
  assert.throws(
    () => toImage(fromImage(image, { layout: "chw" })),
    failsWith("INVALID_SHAPE", /"chw"/),
  );
});
