// The layers that pad, crop or enlarge a picture.
import type { Addition, Call, Rule, Value } from "../call.js";
import { addGradientStop } from "../fitting.js";
import { isInteger } from "../settings.js";
import { addIdentity, addReshape } from "./basic.js";
import { addSwap, alongLastAxis, isFixed, product } from "./usual-settings.js";
import { alongRow, type Layout, layoutOf, resized } from "./spatial.js";

const MAX_REPEATS = 1024;

/** `margins` has the amounts before and after for each axis. They are added if `sign` is 1. */
function addMargins(
  call: Call,
  layout: Layout,
  margins: number[][],
  sign: 1 | -1,
  addition?: Addition,
): Value {
  const [className, key] = sign > 0 ? ["ZeroPadding2D", "padding"] : ["Cropping2D", "cropping"];
  const sizes = resized(layout.sizes, (size, axis) => {
    const [before = 0, after = 0] = margins[axis] ?? [];
    return size + sign * (before + after);
  });
  const config = { [key]: margins, data_format: layout.data_format };
  return call.add(className, config, { ...addition, shape: layout.shapeOf(sizes) });
}

/** Adds steps of zeros before and after a sequence if `sign` is 1, and otherwise takes steps off. */
export function addSequenceMargins(call: Call, margin: number[], sign: 1 | -1): Value {
  return alongRow(call, (row) => {
    const addition = { from: [row], part: "margins" };
    return addMargins(call, layoutOf(call, 2, false, row.shape), [[0, 0], margin], sign, addition);
  });
}

function withMargins(call: Call, rank: 1 | 2, sign: 1 | -1): Value {
  const key = sign > 0 ? "padding" : "cropping";
  const layout = layoutOf(call, rank, rank > 1);
  const pairOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value, value]);
  const given = call.settings.raw(key);
  const margins = (rank > 1 ? pairOf(given) : [given]).map(pairOf) as number[][];
  const amounts = margins.flat();
  if (amounts.length !== 2 * rank || !amounts.every(isInteger)) call.settings.refuseKey(key);
  // TensorFlow.js takes an open size for 0, and then finds the result negative.
  call.require(sign > 0 || isFixed(layout.sizes), "TensorFlow.js crops only fixed sizes");
  return rank > 1
    ? addMargins(call, layout, margins, sign)
    : addSequenceMargins(call, amounts, sign);
}

/** Joins copies of a tensor along its last axis. */
function addCopies(call: Call, input: Value, count: number): Value {
  const config = { axis: input.shape.length - 1 + call.around.steps.length };
  return call.add("Concatenate", config, { from: Array<Value>(count).fill(input), part: "copies" });
}

/** Repeats each cell along an axis, by joining copies of all that lies within one place of that axis. */
function addRepeats(call: Call, input: Value, axis: number, count: number): Value {
  if (count === 1) return input;
  const sizes = input.shape.slice(1);
  const parts = [sizes.slice(0, axis), sizes.slice(axis)];
  const flat = parts.map((part) => (isFixed(part) ? product(part) : null));
  return addReshape(
    call,
    addCopies(call, addReshape(call, input, flat, "rows"), count),
    resized(sizes, (size, at) => (at === axis - 1 ? size * count : size)),
    "repeated",
  );
}

/** A Reshape works out only one size, so a picture with two open sizes is reshaped row by row. */
function addRepeatsInRows(call: Call, picture: Value, axis: number, count: number): Value {
  if (count === 1) return picture;
  const rows = addSwap(call, picture, [axis, 2], "turned");
  const config = { name: "row", target_shape: [-1, rows.shape.at(-1)] };
  const addition = { from: [addCopies(call, rows, count)], part: "repeated" };
  const repeated = call.add(
    "TimeDistributed",
    { layer: { class_name: "Reshape", config } },
    addition,
  );
  return addSwap(call, repeated, [axis, 2], "turned_back");
}

/** On the CPU, the UpSampling2D of TensorFlow.js has a wrong gradient for all samples but the first. */
function upSampling(call: Call, rank: 1 | 2): Value {
  const { data_format, sizes, channels, shapeOf } = layoutOf(call, rank, rank > 1);
  const size = call.settings.sizes("size", rank, [2]);
  call.settings.only("interpolation", "nearest", "its own samples at other points");
  if (size.some((count) => count > MAX_REPEATS)) {
    call.settings.refuseKey("size");
    return { ...call.input, shape: [] };
  }
  const isFirst = data_format === "channels_first";
  if ([...sizes, channels].filter((length) => length === null).length < 2)
    return size.reduce(
      (value, count, at) => addRepeats(call, value, (isFirst ? 2 : 1) + at, count),
      call.input,
    );
  call.require(rank > 1, "TensorFlow.js needs a fixed number of steps or of channels");
  // Where the channels come first, moving them to the end also swaps the height and the width.
  if (channels !== null)
    return alongLastAxis(call, isFirst ? 1 : 3, (picture) =>
      (isFirst ? size.toReversed() : size).reduce(
        (value, count, at) => addRepeatsInRows(call, value, 1 + at, count),
        picture,
      ),
    );
  const from = [addGradientStop(call, "TensorFlow.js needs a fixed number of channels for it")];
  const shape = shapeOf(resized(sizes, (length, axis) => length * (size[axis] ?? 1)));
  return call.add("UpSampling2D", { size, data_format }, { from, shape });
}

const targetOf = ({ settings }: Call): number[] => [
  settings.count("height"),
  settings.count("width"),
];

/** The layer CenterCrop of TensorFlow.js samples the picture anew, at other points. */
function centerCrop(call: Call): Value {
  const layout = layoutOf(call, 2, true);
  const spare = targetOf(call).map((size, axis) => (layout.sizes[axis] ?? -1) - size);
  call.require(
    spare.every((size) => size >= 0),
    "TensorFlow.js can crop only a fixed, larger size",
  );
  const margins = spare.map((size) => [Math.floor(size / 2), Math.ceil(size / 2)]);
  return addMargins(call, layout, margins, -1);
}

/** Models often start by resizing to the size that their input has anyway. */
function resizing(call: Call): Value {
  const { settings } = call;
  const layout = layoutOf(call, 2, true);
  const target = targetOf(call);
  const reason = "TensorFlow.js samples at other points; resize the pictures before the model";
  call.require(String(layout.sizes) === String(target), reason);
  settings.choice("interpolation", ["bilinear", "nearest"]);
  settings.ignore(
    "crop_to_aspect_ratio",
    "pad_to_aspect_ratio",
    "fill_mode",
    "fill_value",
    "antialias",
  );
  return { ...addIdentity(call), shape: call.shape.length > 0 ? layout.shapeOf(target) : [] };
}

export const RESIZING: Record<string, Rule> = {
  ZeroPadding1D: { translate: (call) => withMargins(call, 1, 1) },
  ZeroPadding2D: { translate: (call) => withMargins(call, 2, 1) },
  Cropping1D: { translate: (call) => withMargins(call, 1, -1) },
  Cropping2D: { translate: (call) => withMargins(call, 2, -1) },
  UpSampling1D: { translate: (call) => upSampling(call, 1) },
  UpSampling2D: { translate: (call) => upSampling(call, 2) },
  CenterCrop: { translate: centerCrop },
  Resizing: { translate: resizing },
};
