// Pooling. Where TensorFlow.js has a wrong gradient for a layer, several of its layers take that one's place.
import type { Addition, Call, Rule, Value } from "../call.js";
import { addGradientStop } from "../fitting.js";
import { WITHOUT_MASK } from "../masks.js";
import { addReshape } from "./basic.js";
import { addRescaling } from "./rescaling.js";
import {
  isPadded,
  type Layout,
  layoutOf,
  ones,
  paddingInTfjs,
  paddingOf,
  sizesAfter,
  type Window,
} from "./spatial.js";
import { addSwap, isFixed, product } from "./usual-settings.js";

/** The gradient of a pooling takes time for each cell of its window, so a global maximum goes in stages. */
const STAGE_SIZE = 16;
/** The stages of a global maximum cover this many cells of an axis that has no fixed size. */
const OPEN_LENGTH = STAGE_SIZE ** 4;
/** A padded average has a constant for each place along an axis, so that axis may be only this long. */
const MAX_AVERAGED_LENGTH = 100_000;

/** Adds one pooling layer. `layout` is that of its input. */
function addPooling(
  call: Call,
  className: string,
  { layout, window }: { layout: Layout; window: Window },
  addition?: Addition,
): Value {
  const config = {
    pool_size: window.size,
    strides: window.strides,
    padding: paddingInTfjs(call, layout.sizes, window),
    data_format: layout.data_format,
  };
  const shape = layout.shapeOf(sizesAfter(layout.sizes, window));
  return call.add(className, config, { ...addition, shape });
}

/** What a window does along one axis of a tensor. */
interface Slide {
  axis: number;
  size: number;
  stride: number;
}

/** A maximum or an average can be taken along one axis after the other. */
function slidesOf({ data_format }: Layout, { size, strides }: Window): Slide[] {
  const first = data_format === "channels_first" ? 2 : 1;
  const slides = size.map((each, at) => ({
    axis: first + at,
    size: each,
    stride: strides[at] ?? 1,
  }));
  return slides.filter((slide) => slide.size > 1 || slide.stride > 1);
}

/**
 * The gradient of TensorFlow.js divides by the whole window, also where "same" padding fills a part of it.
 * That is right for an average over real zeros, which a factor for each place then turns into Keras's.
 */
function addPaddedAverage(call: Call, input: Value, slide: Slide, part?: string): Value {
  const { axis, size, stride } = slide;
  const shape = input.shape as number[];
  const length = shape[axis] as number;
  const count = Math.ceil(length / stride);
  const padding = Math.max((count - 1) * stride + size - length, 0);
  const before = Math.floor(padding / 2);
  const scale = Array.from({ length: count }, (_, at) => {
    const start = at * stride - before;
    return [size / (Math.min(start + size, length) - Math.max(start, 0))];
  });

  const sizes = [product(shape.slice(1, axis)), length, product(shape.slice(axis + 1))];
  const rows = addReshape(call, input, sizes, "rows");
  const margins = {
    padding: [
      [0, 0],
      [before, padding - before],
    ],
  };
  const padded = call.add("ZeroPadding2D", margins, { from: [rows], part: "padded" });
  const window = { pool_size: [1, size], strides: [1, stride] };
  const pooled = call.add("AveragePooling2D", window, { from: [padded], part: "pooled" });
  const scaled = addRescaling(call, { scale }, { from: [pooled], part: "edges" });
  return addReshape(call, scaled, shape.with(axis, count).slice(1), part);
}

/** On the CPU, the gradient of a MaxPooling3D is right only if its window is as high as it is wide. */
function addOblongMaximum(call: Call, layout: Layout, window: Window): Value {
  const depth = layout.data_format === "channels_first" ? 2 : 1;
  return slidesOf(layout, window).reduce((input, { axis, size, stride }, at, { length }) => {
    const swapped = addSwap(call, input, [axis, depth], "swap");
    const alongDepth = {
      layout: layoutOf(call, 3, true, swapped.shape),
      window: { ...window, size: [size, 1, 1], strides: [stride, 1, 1] },
    };
    const pooled = addPooling(call, "MaxPooling3D", alongDepth, {
      from: [swapped],
      part: "pooled",
    });
    return addSwap(call, pooled, [axis, depth], at < length - 1 ? "swap_back" : undefined);
  }, call.input);
}

function pooling(call: Call, rank: number): Value {
  const { settings, shape } = call;
  const { className } = call.layer;
  const layout = layoutOf(call, rank, rank > 1);
  const size = settings.sizes("pool_size", rank, [2]);
  const [strides, padding] = [settings.sizes("strides", rank, size), paddingOf(settings)];
  const window = { size, strides, padding, dilation: ones(rank) };
  // The layer's input has another rank only after a refusal.
  if (shape.length !== rank + 2) return { ...call.input, shape: [] };
  if (className === "MaxPooling3D" && size[1] !== size[2])
    return addOblongMaximum(call, layout, window);
  if (!className.startsWith("Average") || !isPadded(layout.sizes, window))
    return addPooling(call, className, { layout, window });
  const sizes = shape.slice(1);
  if (isFixed(sizes) && Math.max(...sizes) <= MAX_AVERAGED_LENGTH)
    return slidesOf(layout, window).reduce(
      (input, slide, at, { length }) =>
        addPaddedAverage(call, input, slide, at < length - 1 ? "averaged" : undefined),
      call.input,
    );
  const reason = "TensorFlow.js has a wrong gradient for a padded average of open or huge sizes";
  return addPooling(call, className, { layout, window }, { from: [addGradientStop(call, reason)] });
}

/**
 * The global maximum of TensorFlow.js gives the whole gradient to each of several equal cells, as those
 * of a repeated word are. A MaxPooling gives it once, so such layers first reduce the cells to one.
 */
function addMaximumStages(call: Call, rank: number): Value {
  let value = call.input;
  let lengths = layoutOf(call, rank, rank > 1).sizes.map((size) => size ?? OPEN_LENGTH);
  while (lengths.some((length) => length > 1)) {
    const size = lengths.map((length) => Math.min(length, STAGE_SIZE));
    const window: Window = { size, strides: size, padding: "same", dilation: ones(rank) };
    const stage = { layout: layoutOf(call, rank, rank > 1, value.shape), window };
    value = addPooling(call, `MaxPooling${rank}D`, stage, { from: [value], part: "stage" });
    lengths = lengths.map((length) => Math.ceil(length / STAGE_SIZE));
  }
  return value;
}

function globalPooling(call: Call, rank: number): Value {
  const { className } = call.layer;
  const { data_format, channels, shapeOf } = layoutOf(call, rank, rank > 1);
  if (call.input.mask && className === "GlobalAveragePooling1D")
    call.refuse(`TensorFlow.js would average the masked steps too; ${WITHOUT_MASK}`);
  const from = [className.includes("Max") ? addMaximumStages(call, rank) : call.input];
  const shape = [call.shape[0] ?? null, channels];
  const output = call.add(className, { data_format }, { from, shape });
  if (!call.settings.flag("keepdims")) return output;
  return addReshape(call, output, shapeOf(ones(rank)).slice(1), "keepdims");
}

export const POOLING: Record<string, Rule> = {};
for (const kind of ["Max", "Average"]) {
  for (const rank of [1, 2, 3])
    POOLING[`${kind}Pooling${rank}D`] = { translate: (call) => pooling(call, rank) };
  for (const rank of [1, 2])
    POOLING[`Global${kind}Pooling${rank}D`] = { translate: (call) => globalPooling(call, rank) };
}
