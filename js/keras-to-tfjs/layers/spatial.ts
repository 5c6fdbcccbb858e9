// What the layers that slide a window over their input share.
import type { Call } from "../call.js";
import type { SettingsReader } from "../settings.js";
import type { Shape } from "../target.js";

/** An input taken apart. */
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

export function windowOf(settings: SettingsReader, rank: number): Window {
  return {
    size: settings.sizes("kernel_size", rank),
    strides: settings.sizes("strides", rank, [1]),
    dilation: settings.sizes("dilation_rate", rank, [1]),
    padding: paddingOf(settings),
  };
}

/** Gives each fixed size to `change`, with its axis. */
export const resized = (sizes: Shape, change: (size: number, axis: number) => number): Shape =>
  sizes.map((size, axis) => (size === null ? null : change(size, axis)));

export function sizesAfter(sizes: Shape, { size, strides, dilation, padding }: Window): Shape {
  return resized(sizes, (length, axis) => {
    const reach = padding === "same" ? 0 : ((size[axis] ?? 1) - 1) * (dilation[axis] ?? 1);
    return Math.ceil((length - reach) / (strides[axis] ?? 1));
  });
}

export function configOf(
  { size, strides, dilation, padding }: Window,
  { data_format }: Layout,
): object {
  return { kernel_size: size, strides, dilation_rate: dilation, padding, data_format };
}
