// BatchNormalization. While a model is fitted, that of TensorFlow.js always takes the statistics of the
// batch. Where Keras would apply the stored ones, they therefore become constants of a Rescaling.
import type { Call, Value } from "../call.js";
import type { WantedWeight } from "../weights.js";
import { addReshape } from "./basic.js";
import { addRescaling, AxisConstant } from "./rescaling.js";
import {
  alongLastAxis,
  axesOf,
  hasRegularizer,
  isFixed,
  product,
  trainingOf,
} from "./usual-settings.js";

/** TensorFlow.js normalizes no tensor of a higher rank. */
export const MAX_NORMALIZED_RANK = 4;

/** The settings and weights that BatchNormalization and LayerNormalization share. */
export function scalingOf(call: Call, shape: WantedWeight["shape"]) {
  const { settings } = call;
  const [scale, center] = [settings.flag("scale", true), settings.flag("center", true)];
  const config = {
    scale,
    center,
    epsilon: settings.number("epsilon", 1e-3),
    ...trainingOf(call, ["gamma", "beta"]),
  };
  const names = [...(scale ? ["gamma"] : []), ...(center ? ["beta"] : [])];
  return { config, weights: names.map((name): WantedWeight => ({ name, shape })) };
}

interface Normalizer extends ReturnType<typeof scalingOf> {
  axis: number;
}

/** For a layer that takes only pictures. The channels of `input` are last, and stay last. */
function asPicture(call: Call, input: Value, add: (picture: Value) => Value): Value {
  if (input.shape.length === MAX_NORMALIZED_RANK) return add(input);
  const sizes = input.shape.slice(1);
  const cells = sizes.slice(0, -1);
  call.require(
    cells.filter((size) => size === null).length < 2,
    `past rank ${MAX_NORMALIZED_RANK}, TensorFlow.js needs fixed sizes`,
  );
  const row = [1, isFixed(cells) ? product(cells) : null, sizes.at(-1) ?? null];
  return addReshape(call, add(addReshape(call, input, row, "before")), sizes, "after");
}

function addWithBatchStatistics(call: Call, { axis, config, weights }: Normalizer): Value {
  const { input, around, translation } = call;
  if (!config.scale || !config.center)
    call.refuseFit("TensorFlow.js trains a batch normalization only with scale and center");
  if (input.mask) call.refuseFit("TensorFlow.js would count masked steps in its statistics");
  // Keras 3 also takes the steps one by one, if their number is fixed.
  if (around.steps.length > 0 && !(translation.isKeras3 && isFixed(around.steps)))
    call.refuseFit("TensorFlow.js would take the statistics of each step apart");
  const momentum = call.settings.number("momentum", 0.99);
  const normalize = (value: Value): Value =>
    call.add("BatchNormalization", { axis: -1, momentum, ...config }, { from: [value], weights });
  return alongLastAxis(call, axis, (value) =>
    value.shape.length > MAX_NORMALIZED_RANK ? asPicture(call, value, normalize) : normalize(value),
  );
}

/** Applies the stored statistics and, unless they can be trained, gamma and beta. */
function addStoredStatistics(call: Call, { axis, config, weights }: Normalizer): Value {
  const [scale, offset] = [new AxisConstant(call, [axis]), new AxisConstant(call, [axis])];
  call.readWeights(weights, (stored) => {
    const { moving_mean: means = [], moving_variance: variances = [] } = stored;
    const { gamma, beta } = call.around.isTrainable ? ({} as typeof stored) : stored;
    const scales = variances.map(
      (variance, at) => (gamma?.[at] ?? 1) / Math.sqrt(variance + config.epsilon),
    );
    scale.fill(scales);
    offset.fill(means.map((mean, at) => (beta?.[at] ?? 0) - mean * (scales[at] as number)));
  });
  const scaling = { scale: scale.items, offset: offset.items };
  if (!call.input.mask || axis < 2) return addRescaling(call, scaling);
  // A Rescaling drops the mask, and a TimeDistributed passes it on.
  const layer = { class_name: "Rescaling", config: { name: "step", ...scaling } };
  return call.add("TimeDistributed", { layer });
}

/** The weights of the Keras layer, of which a layer of TensorFlow.js takes those in `places`. */
const placed = (weights: WantedWeight[], places: Record<string, WantedWeight["place"]>) =>
  weights.map((weight): WantedWeight => {
    const place = places[weight.name ?? ""];
    return place ? { ...weight, place } : { ...weight, name: undefined };
  });

/** A depthwise convolution with a window of one multiplies by gamma, and adds beta. */
function addGammaAndBeta(call: Call, input: Value, { axis, config, weights }: Normalizer): Value {
  const { gamma_regularizer: ofGamma, beta_regularizer: ofBeta } = config as Record<
    string,
    unknown
  >;
  const own = {
    kernel_size: [1, 1],
    use_bias: config.center,
    depthwise_regularizer: ofGamma ?? null,
    bias_regularizer: ofBeta ?? null,
  };
  const size = call.shape[axis] ?? 1;
  const places = {
    gamma: { name: "depthwise_kernel", shape: [1, 1, size, 1] },
    beta: { name: "bias", shape: [size] },
  };
  const addition = { part: "gamma_beta", weights: placed(weights, places) };
  const convolve = (picture: Value): Value =>
    call.add("DepthwiseConv2D", own, { ...addition, from: [picture] });
  return alongLastAxis(call, axis, (value) => asPicture(call, value, convolve), input);
}

/** No layer has only a bias. A PReLU that is given -1 gives its weight, negated. */
function addBeta(call: Call, input: Value, { axis, config, weights }: Normalizer): Value {
  const others = [...call.shape.keys()].filter((each) => each > 0 && each !== axis);
  const own = {
    shared_axes: others.length > 0 ? others : null,
    alpha_regularizer: (config as Record<string, unknown>).beta_regularizer ?? null,
  };
  const shape = call.shape.map((size, at) => (at === axis ? (size ?? 1) : 1)).slice(1);
  const from = [addRescaling(call, { scale: 0, offset: -1 }, { from: [input], part: "minus_one" })];
  const addition = { part: "beta", weights: placed(weights, { beta: { name: "alpha", shape } }) };
  const negated = call.add("PReLU", own, { ...addition, from });
  const beta = addRescaling(call, { scale: -1 }, { from: [negated], part: "sign" });
  return call.add("Add", {}, { from: [input, beta], part: "sum" });
}

export function batchNormalization(call: Call): Value {
  const { settings, around, layer } = call;
  const [axis = 0, another] = axesOf(call);
  if (another !== undefined) settings.refuseKey("axis");
  call.require(axis > 0 && axis < call.shape.length, "its axis is not one of a sample's");
  const shape = [call.shape[axis] ?? null];
  const { config, weights } = scalingOf(call, shape);
  // These settings change only how the statistics are gathered.
  settings.ignore("momentum", "synchronized", "fused", "renorm_clipping", "renorm_momentum");
  const ofRenorm = Array<undefined>(settings.flag("renorm") ? 3 : 0).fill(undefined);
  for (const name of ["moving_mean", "moving_variance", ...ofRenorm])
    weights.push({ name, shape, isState: true });

  const normalizer = { axis, config, weights };
  if (layer.isTrainable && !around.isInference) {
    if (ofRenorm.length > 0) call.refuseFit("TensorFlow.js has no renorm");
    return addWithBatchStatistics(call, normalizer);
  }
  const normalized = addStoredStatistics(call, normalizer);
  if (!around.isTrainable) {
    if (hasRegularizer(config))
      call.refuseFit(
        "the loss would lack the regularizers of its constants, which are frozen weights",
      );
    return normalized;
  }
  if (config.scale) return addGammaAndBeta(call, normalized, normalizer);
  return config.center ? addBeta(call, normalized, normalizer) : normalized;
}
