// Convolutions of every kind and rank.
import type { Call, Rule, Value } from "../call.js";
import { addActivated } from "./activations.js";
import { biasOf } from "./basic.js";
import { addSequenceMargins } from "./resizing.js";
import { checkLora, trainingOf } from "./usual-settings.js";
import {
  alongRow,
  configOf,
  layoutOf,
  paddingInTfjs,
  reachOf,
  resized,
  sizesAfter,
  type Window,
  windowOf,
} from "./spatial.js";

const isCausal = ({ layer, settings }: Call): boolean =>
  layer.className === "Conv1D" && settings.raw("padding") === "causal";

/** `weights` are the names by which the regularizers and constraints go. */
function convolutionOf(call: Call, rank: number, hasFirst: boolean, weights: string[]) {
  const { settings } = call;
  settings.only("groups", 1);
  const layout = layoutOf(call, rank, hasFirst);
  const window = windowOf(settings, rank, isCausal(call) ? "valid" : undefined);
  const hasBias = settings.flag("use_bias", true);
  const training = trainingOf(call, [...weights, "bias"]);
  return {
    layout,
    window,
    hasBias,
    config: { ...configOf(window, layout), use_bias: hasBias, ...training },
  };
}

/** These layers of TensorFlow.js take the setting, and then ignore it. */
function refuseDilation({ settings }: Call, { dilation }: Window): void {
  if (dilation.some((rate) => rate > 1)) settings.refuseKey("dilation_rate");
}

function convolution(call: Call, rank: number): Value {
  checkLora(call);
  const { layout, window, hasBias, config } = convolutionOf(call, rank, rank > 1, ["kernel"]);
  const filters = call.settings.count("filters");
  const kernel = { name: "kernel", shape: [...window.size, layout.channels, filters] };
  // A causal convolution is one without padding, after zeros at the start.
  const input = isCausal(call) ? addSequenceMargins(call, [reachOf(window, 0), 0], 1) : call.input;
  const sizes = isCausal(call) ? input.shape.slice(1, -1) : layout.sizes;
  return addActivated(
    call,
    `Conv${rank}D`,
    { filters, ...config, padding: paddingInTfjs(call, sizes, window) },
    {
      from: [input],
      shape: layout.shapeOf(sizesAfter(sizes, window), filters),
      weights: [kernel, ...biasOf(hasBias, filters)],
    },
  );
}

function transposed(call: Call, rank: number): Value {
  const { layout, window, hasBias, config } = convolutionOf(call, rank, rank > 1, ["kernel"]);
  refuseDilation(call, window);
  call.settings.only("output_padding", undefined);
  const filters = call.settings.count("filters");
  const sizes = resized(layout.sizes, (length, axis) => {
    const [size = 1, stride = 1] = [window.size[axis], window.strides[axis]];
    return length * stride + (window.padding === "same" ? 0 : Math.max(size - stride, 0));
  });
  const kernel = { name: "kernel", shape: [...window.size, filters, layout.channels] };
  const own = { filters, ...config, padding: paddingInTfjs(call, sizes, window) };
  const bias = biasOf(hasBias, filters);
  if (rank > 1) {
    const addition = { shape: layout.shapeOf(sizes, filters), weights: [kernel, ...bias] };
    return addActivated(call, `Conv${rank}DTranspose`, own, addition);
  }
  const ofRow = {
    kernel_size: [1, ...window.size],
    strides: [1, ...window.strides],
    dilation_rate: [1, 1],
  };
  const place = { name: "kernel", shape: [1, ...kernel.shape] as number[] };
  const addition = {
    shape: layout.shapeOf([1, ...sizes], filters),
    weights: [{ ...kernel, place }, ...bias],
  };
  const output = alongRow(call, (row) =>
    call.add("Conv2DTranspose", { ...own, ...ofRow }, { ...addition, from: [row] }),
  );
  // An activation that is a layer may count axes, so it gets the sequence and not the row.
  if (call.settings.raw("activation") === "linear") return output;
  return addActivated(call, "Activation", {}, { from: [output], part: "activated" });
}

function depthwise(call: Call): Value {
  const { layout, window, hasBias, config } = convolutionOf(call, 2, true, ["depthwise"]);
  refuseDilation(call, window);
  const multiplier = call.settings.count("depth_multiplier", 1);
  const filters = layout.channels && layout.channels * multiplier;
  const kernel = { name: "depthwise_kernel", shape: [...window.size, layout.channels, multiplier] };
  return addActivated(
    call,
    "DepthwiseConv2D",
    { depth_multiplier: multiplier, ...config },
    {
      shape: layout.shapeOf(sizesAfter(layout.sizes, window), filters),
      weights: [kernel, ...biasOf(hasBias, filters)],
    },
  );
}

function separable(call: Call): Value {
  const { layout, window, hasBias, config } = convolutionOf(call, 2, false, [
    "depthwise",
    "pointwise",
  ]);
  const { channels } = layout;
  const [filters, multiplier] = [
    call.settings.count("filters"),
    call.settings.count("depth_multiplier", 1),
  ];
  return addActivated(
    call,
    "SeparableConv2D",
    { filters, depth_multiplier: multiplier, ...config },
    {
      shape: layout.shapeOf(sizesAfter(layout.sizes, window), filters),
      weights: [
        { name: "depthwise_kernel", shape: [...window.size, channels, multiplier] },
        { name: "pointwise_kernel", shape: [1, 1, channels && channels * multiplier, filters] },
        ...biasOf(hasBias, filters),
      ],
    },
  );
}

export const CONVOLUTIONS: Record<string, Rule> = {
  Conv1D: { translate: (call) => convolution(call, 1) },
  Conv2D: { translate: (call) => convolution(call, 2) },
  Conv3D: { translate: (call) => convolution(call, 3) },
  Conv1DTranspose: { translate: (call) => transposed(call, 1) },
  Conv2DTranspose: { translate: (call) => transposed(call, 2) },
  Conv3DTranspose: { translate: (call) => transposed(call, 3) },
  DepthwiseConv2D: { translate: depthwise },
  SeparableConv2D: { translate: separable },
};
