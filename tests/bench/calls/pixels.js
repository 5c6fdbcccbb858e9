// Pictures, beside the loops that pages have for them.
import { fromImage, slice, tensor, toImage, transpose } from "tensorproto";
import { bytes, floats, sidesOf } from "./inputs.js";

const MEAN = [0.485, 0.456, 0.406];
const STD = [0.229, 0.224, 0.225];

function canvasOf(size) {
  const [height, width] = sidesOf(size);
  return { width, height, data: new Uint8ClampedArray(bytes(4 * width * height)) };
}

function pictureOf(size) {
  const [height, width] = sidesOf(size);
  return tensor(floats(3 * width * height), [height, width, 3]);
}

function dropAlpha(rgba) {
  const rgb = new Uint8Array((rgba.length / 4) * 3);
  for (let from = 0, to = 0; from < rgba.length; from += 4, to += 3) {
    rgb[to] = rgba[from];
    rgb[to + 1] = rgba[from + 1];
    rgb[to + 2] = rgba[from + 2];
  }
  return rgb;
}

function normalize(rgba) {
  const pixels = rgba.length / 4;
  const planes = new Float32Array(3 * pixels);
  for (let i = 0; i < pixels; i++) {
    planes[i] = (rgba[4 * i] / 255 - MEAN[0]) / STD[0];
    planes[pixels + i] = (rgba[4 * i + 1] / 255 - MEAN[1]) / STD[1];
    planes[2 * pixels + i] = (rgba[4 * i + 2] / 255 - MEAN[2]) / STD[2];
  }
  return planes;
}

function toRgba(rgb) {
  const rgba = new Uint8ClampedArray((rgb.length / 3) * 4);
  for (let from = 0, to = 0; from < rgb.length; from += 3, to += 4) {
    rgba[to] = rgb[from] * 255;
    rgba[to + 1] = rgb[from + 1] * 255;
    rgba[to + 2] = rgb[from + 2] * 255;
    rgba[to + 3] = 255;
  }
  return rgba;
}

function toPlanes(rgb) {
  const pixels = rgb.length / 3;
  const planes = new Float32Array(rgb.length);
  for (let i = 0; i < pixels; i++) {
    planes[i] = rgb[3 * i];
    planes[pixels + i] = rgb[3 * i + 1];
    planes[2 * pixels + i] = rgb[3 * i + 2];
  }
  return planes;
}

function greenOf(rgb) {
  const green = new Float32Array(rgb.length / 3);
  for (let i = 0; i < green.length; i++) green[i] = rgb[3 * i + 1];
  return green;
}

const row = (name, inputOf, ours, plain) => [
  name,
  "a loop",
  (size) => {
    const input = inputOf(size);
    return { ours: () => ours(input), plain: () => plain(input.data) };
  },
];

const NORMALIZED = { channels: 3, dtype: "float32", mean: MEAN, std: STD, layout: "chw" };

export const PIXEL_ROWS = [
  row(
    "`fromImage`, RGBA to RGB",
    canvasOf,
    (image) => fromImage(image, { channels: 3 }),
    dropAlpha,
  ),
  row(
    "`fromImage`, normalized, channels first",
    canvasOf,
    (image) => fromImage(image, NORMALIZED),
    normalize,
  ),
  row("`toImage` of float32", pictureOf, (picture) => toImage(picture), toRgba),
  row(
    "`transpose`, channels last to first",
    pictureOf,
    (picture) => transpose(picture, [2, 0, 1]),
    toPlanes,
  ),
  row("`slice`, one channel", pictureOf, (picture) => slice(picture, "[..., 1]"), greenOf),
];
