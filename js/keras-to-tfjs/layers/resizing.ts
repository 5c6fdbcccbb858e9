// Pooling, and the other layers that change a picture's size.
import type { Addition, Call, Rule, Value } from "../call.js";
import { WITHOUT_MASK } from "../masks.js";
import { isInteger } from "../settings.js";
import { addIdentity, addReshape } from "./basic.js";
import { isFixed, product } from "./usual-settings.js";
import {
  alongRow,
  isPadded,
  type Layout,
  layoutOf,
  ones,
  paddingInTfjs,
  paddingOf,
  resized,
  sizesAfter,
} from "./spatial.js";

const MAX_REPEATS = 1024;

function pooling(call: Call, rank: number): Value {
  const { settings } = call;
  const layout = layoutOf(call, rank, rank > 1);
  const size = settings.sizes("pool_size", rank, [2]);
  const [strides, padding] = [settings.sizes("strides", rank, size), paddingOf(settings)];
  if (call.layer.className === "MaxPooling3D" && size[1] !== size[2])
    call.warn(
      "the CPU backend of TensorFlow.js trains wrongly through a window that is not square",
    );
  const window = { size, strides, padding, dilation: ones(rank) };
  const sizes = sizesAfter(layout.sizes, window);
  if (call.layer.className.startsWith("Average") && isPadded(layout.sizes, window))
    call.warn("TensorFlow.js trains wrongly through the edges of an average with padding");
  const config = {
    pool_size: size,
    strides,
    padding: paddingInTfjs(call, layout.sizes, window),
    data_format: layout.data_format,
  };
  return call.add(call.layer.className, config, { shape: layout.shapeOf(sizes) });
}

function globalPooling(call: Call, rank: number): Value {
  const { className } = call.layer;
  const { data_format, channels, shapeOf } = layoutOf(call, rank, rank > 1);
  if (call.input.mask && className === "GlobalAveragePooling1D")
    call.refuse(`TensorFlow.js would average the masked steps too; ${WITHOUT_MASK}`);
  const output = call.add(className, { data_format }, { shape: [call.shape[0] ?? null, channels] });
  if (!call.settings.flag("keepdims")) return output;
  return addReshape(call, output, shapeOf(ones(rank)).slice(1), "keepdims");
}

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

/** Repeats each cell along an axis, by joining copies of all that lies within one place of that axis. */
function addRepeats(call: Call, input: Value, axis: number, count: number): Value {
  if (count === 1) return input;
  const sizes = input.shape.slice(1);
  const [outer, inner] = [sizes.slice(0, axis), sizes.slice(axis)].map((part) =>
    isFixed(part) ? product(part) : null,
  ) as [number | null, number | null];
  const rows = addReshape(call, input, [outer, inner], "rows");
  const config = { axis: rows.shape.length - 1 + call.around.steps.length };
  const joined = call.add("Concatenate", config, {
    from: Array<Value>(count).fill(rows),
    part: "copies",
  });
  return addReshape(
    call,
    joined,
    resized(sizes, (size, at) => (at === axis - 1 ? size * count : size)),
    "repeated",
  );
}

/** On the CPU, the UpSampling2D of TensorFlow.js has a wrong gradient for all samples but the first. */
function upSampling(call: Call, rank: 1 | 2): Value {
  const { data_format, sizes, shapeOf } = layoutOf(call, rank, rank > 1);
  const size = call.settings.sizes("size", rank, [2]);
  call.settings.only("interpolation", "nearest", "its own samples at other points");
  if (size.some((count) => count > MAX_REPEATS)) call.settings.refuseKey("size");
  else if (rank === 1 || isFixed(sizes)) {
    const first = data_format === "channels_first" ? 2 : 1;
    return size.reduce(
      (value, count, at) => addRepeats(call, value, first + at, count),
      call.input,
    );
  }
  call.warn("without fixed sizes, the CPU backend of TensorFlow.js trains wrongly through it");
  const shape = shapeOf(resized(sizes, (length, axis) => length * (size[axis] ?? 1)));
  return call.add("UpSampling2D", { size, data_format }, { shape });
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
for (const kind of ["Max", "Average"]) {
  for (const rank of [1, 2, 3])
    RESIZING[`${kind}Pooling${rank}D`] = { translate: (call) => pooling(call, rank) };
  for (const rank of [1, 2])
    RESIZING[`Global${kind}Pooling${rank}D`] = { translate: (call) => globalPooling(call, rank) };
}
