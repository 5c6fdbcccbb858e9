// Normalization, and the layers that prepare a model's inputs.
import type { Call, Rule, Value } from "../call.js";
import type { WantedWeight } from "../weights.js";
import { addReshape } from "./basic.js";
import { batchNormalization, MAX_NORMALIZED_RANK, scalingOf } from "./batch-normalization.js";
import { addRescaling, AxisConstant, broadcastsTo } from "./rescaling.js";
import { axesOf, isFixed, product, stepwise } from "./usual-settings.js";

/** Keras's Normalization divides by no less than this. */
const LEAST_DEVIATION = 1e-7;

function layerNormalization(call: Call): Value {
  const axes = axesOf(call);
  call.settings.only("rms_scaling", false);
  call.require(
    call.shape.length <= MAX_NORMALIZED_RANK,
    `TensorFlow.js has it only up to rank ${MAX_NORMALIZED_RANK}`,
  );
  call.require(
    axes.every((axis, at) => axis > (axes[at - 1] ?? 0)),
    "its axes are not in order",
  );
  if (axes.includes(1) && call.shape.length > 2)
    call.translation.masks.checkPadding(call.input.mask);
  const { config, weights } = scalingOf(
    call,
    axes.map((axis) => call.shape[axis] ?? null),
  );
  return call.add("LayerNormalization", { axis: axes, ...config }, { weights });
}

/** Gives `use` the mean and the variance, which are in the config or, after `adapt`, among the weights. */
function withMoments(
  call: Call,
  sizes: number[],
  use: (mean: number[], variance: number[]) => void,
): void {
  const { settings } = call;
  const given = [settings.raw("mean"), settings.raw("variance")];
  if (given[0] === undefined) {
    // The third weight is the number of samples that the layer has seen.
    const weights = ["mean", "variance", undefined].map((name): WantedWeight => ({
      name,
      shape: sizes,
      isState: true,
    }));
    call.readWeights(weights, ({ mean = [], variance = [] }) => use(mean, variance));
    return;
  }
  const [mean = [], variance = []] = given.map(
    (each) => [each].flat(call.shape.length + 1) as number[],
  );
  const fits = (values: number[]): boolean =>
    values.every(Number.isFinite) && [1, product(sizes)].includes(values.length);
  const isUsable = fits(mean) && fits(variance);
  call.require(isUsable, "its mean and variance do not have a number for each feature");
  if (isUsable) use(mean, variance);
}

/** The mean is taken off in a step of its own, as one far above the deviation would swamp the result. */
function normalization(call: Call): Value {
  const axes = call.layer.settings.axis === null ? [] : axesOf(call).sort((a, b) => a - b);
  call.settings.ignore("axis");
  const sizes = axes.map((axis) => (axis > 0 ? (call.shape[axis] ?? null) : null));
  call.require(isFixed(sizes), "its axes are not fixed axes of a sample");
  const isInverse = call.settings.flag("invert");
  const [scale, offset] = [new AxisConstant(call, axes), new AxisConstant(call, axes)];
  withMoments(call, isFixed(sizes) ? sizes : [], (means, variances) => {
    const deviations = variances.map((variance) => Math.max(Math.sqrt(variance), LEAST_DEVIATION));
    scale.fill(isInverse ? deviations : deviations.map((deviation) => 1 / deviation));
    offset.fill(isInverse ? means : means.map((mean) => -mean));
  });
  if (isInverse) return addRescaling(call, { scale: scale.items, offset: offset.items });
  const centered = addRescaling(call, { offset: offset.items }, { part: "centered" });
  return addRescaling(call, { scale: scale.items }, { from: [centered] });
}

function rescaling(call: Call): Value {
  const { settings, shape } = call;
  const [scale, offset] = Object.entries({ scale: 1, offset: 0 }).map(([key, usual]) => {
    const given = settings.raw(key) ?? usual;
    if (broadcastsTo(given, shape)) return given;
    call.refuse(`its ${key} does not have the shape of its input's last axes`);
    return usual;
  });
  return addRescaling(call, { scale, offset });
}

function categoryEncoding(call: Call): Value {
  const { settings, input, shape } = call;
  settings.only("sparse", false);
  const tokens = settings.count("num_tokens");
  const mode = settings.choice("output_mode", ["multi_hot", "count", "one_hot"]);
  call.require(shape.length === 2, "TensorFlow.js encodes only inputs of rank 2");
  call.require(
    mode !== "one_hot" || shape[1] === 1,
    "TensorFlow.js encodes only one token in a sample as one_hot",
  );
  // The layer of TensorFlow.js overwrites its input's shape, so that is given a copy.
  const from = [addReshape(call, input, shape.slice(1), "copy")];
  const config = { num_tokens: tokens, output_mode: mode };
  return call.add("CategoryEncoding", config, { from, shape: [shape[0] ?? null, tokens] });
}

export const NORMALIZATION: Record<string, Rule> = {
  BatchNormalization: stepwise(batchNormalization),
  LayerNormalization: stepwise(layerNormalization),
  Normalization: { translate: normalization, mask: "changes" },
  Rescaling: { translate: rescaling, mask: "changes" },
  CategoryEncoding: { translate: categoryEncoding },
};
