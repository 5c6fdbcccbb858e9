// What the layers that slide a window over their input share.
import type { Call, Value } from "../call.js";
import type { SettingsReader } from "../settings.js";
import type { Shape } from "../target.js";
import { addReshape } from "./basic.js";

/** The parts of an input's shape. */
export interface Layout {
  data_format: "channels_last" | "channels_first";
  sizes: Shape;
  channels: number | null;
  /** The shape of an output with the same batch and order of axes. */
  shapeOf: (sizes: Shape, channels?: number | null) => Shape;
}

export interface Window {
  size: number[];
  strides: number[];
  dilation: number[];
  padding: "valid" | "same";
}

const FORMATS = ["channels_last", "channels_first"] as const;

/** `hasFirst` is whether TensorFlow.js computes this layer right with its channels first. */
export function layoutOf(
  call: Call,
  rank: number,
  hasFirst: boolean,
  shape = call.shape,
  settings = call.settings,
): Layout {
  const format = settings.choice("data_format", FORMATS.slice(0, hasFirst ? 2 : 1));
  const isFirst = format === "channels_first";
  const [batch = null, ...rest] = shape;
  call.require(
    rest.length === rank + 1,
    `TensorFlow.js takes only inputs of rank ${rank + 2} for it`,
  );
  const own = (isFirst ? rest[0] : rest.at(-1)) ?? null;
  return {
    data_format: format,
    sizes: isFirst ? rest.slice(1) : rest.slice(0, -1),
    channels: own,
    shapeOf: (sizes, channels = own) => [
      batch,
      ...(isFirst ? [channels, ...sizes] : [...sizes, channels]),
    ],
  };
}

export const ones = (rank: number): number[] => Array<number>(rank).fill(1);

export const paddingOf = (settings: SettingsReader): Window["padding"] =>
  settings.choice("padding", ["valid", "same"]);

export function windowOf(
  settings: SettingsReader,
  rank: number,
  padding = paddingOf(settings),
): Window {
  return {
    size: settings.sizes("kernel_size", rank),
    strides: settings.sizes("strides", rank, [1]),
    dilation: settings.sizes("dilation_rate", rank, [1]),
    padding,
  };
}

/** How many cells a window covers along an axis, besides its first. */
export const reachOf = ({ size, dilation }: Window, axis: number): number =>
  ((size[axis] ?? 1) - 1) * (dilation[axis] ?? 1);

/** The cells that "same" padding may add along each axis, which can be fewer than none. */
function samePaddings(sizes: Shape, window: Window): number[] {
  return sizes.flatMap((length, axis) => {
    const [reach, stride] = [reachOf(window, axis), window.strides[axis] ?? 1];
    // The last window starts this many cells before the last cell.
    const rests = length === null ? [0, stride - 1] : [(length - 1) % stride];
    return rests.map((rest) => reach - rest);
  });
}

export const isPadded = (sizes: Shape, window: Window): boolean =>
  window.padding === "same" && samePaddings(sizes, window).some((amount) => amount > 0);

/**
 * The padding with which TensorFlow.js computes as Keras does. In three dimensions it lets "same"
 * padding go negative where the stride is above the window, and Keras then pads nothing.
 * `sizes` are those of the larger side: the input, or the output of a transposed convolution.
 */
export function paddingInTfjs(call: Call, sizes: Shape, window: Window): Window["padding"] {
  if (sizes.length < 3 || window.padding === "valid") return window.padding;
  const amounts = samePaddings(sizes, window);
  if (amounts.every((amount) => amount >= 0)) return "same";
  call.require(
    amounts.every((amount) => amount <= 0),
    'TensorFlow.js shifts a 3-D window with "same" padding whose stride is above its size',
  );
  return "valid";
}

/** For a 1-D layer that TensorFlow.js lacks: `add` adds the 2-D one, for a picture of one row. */
export function alongRow(call: Call, add: (picture: Value) => Value): Value {
  const output = add(addReshape(call, call.input, [1, ...call.shape.slice(1)], "row"));
  return addReshape(call, output, output.shape.slice(2), "steps");
}

/** Gives each fixed size to `change`, with its axis. */
export const resized = (sizes: Shape, change: (size: number, axis: number) => number): Shape =>
  sizes.map((size, axis) => (size === null ? null : change(size, axis)));

export function sizesAfter(sizes: Shape, window: Window): Shape {
  return resized(sizes, (length, axis) => {
    const reach = window.padding === "same" ? 0 : reachOf(window, axis);
    return Math.ceil((length - reach) / (window.strides[axis] ?? 1));
  });
}

export function configOf(
  { size, strides, dilation, padding }: Window,
  { data_format }: Layout,
): object {
  return { kernel_size: size, strides, dilation_rate: dilation, padding, data_format };
}
