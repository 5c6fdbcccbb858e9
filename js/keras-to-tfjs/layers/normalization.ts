// Normalization, and the layers that prepare a model's inputs.
import type { Call, Rule, Value } from "../call.js";
import type { WantedWeight } from "../weights.js";
import { addReshape, onlyInTraining } from "./basic.js";
import {
  alongLastAxis,
  fromFirst,
  isFixed,
  product,
  stepwise,
  trainingOf,
} from "./usual-settings.js";

/** TensorFlow.js normalizes no tensor of a higher rank. */
const MAX_RANK = 4;
/** Keras's Normalization divides by no less than the root of this. */
const LEAST_VARIANCE = 1e-14;
const AUGMENTATIONS = [
  "Flip",
  "Rotation",
  "Zoom",
  "Translation",
  "Contrast",
  "Brightness",
  "Height",
  "Width",
];

const axesOf = ({ settings, shape }: Call): number[] =>
  settings.integers("axis", [-1]).map((axis) => fromFirst(axis, shape));

function scalingOf(call: Call, shape: WantedWeight["shape"]) {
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

/** A volume is normalized as a sequence of its cells. */
function addBatchNormalization(
  call: Call,
  axis: number,
  config: object,
  weights: WantedWeight[],
): Value {
  call.require(axis > 0 && axis < call.shape.length, "its axis is not one of a sample's");
  const normalize = (value: Value): Value =>
    call.add("BatchNormalization", { axis: -1, ...config }, { from: [value], weights });
  return alongLastAxis(call, axis, (input) => {
    if (input.shape.length <= MAX_RANK) return normalize(input);
    const sizes = input.shape.slice(1);
    call.require(isFixed(sizes), `past rank ${MAX_RANK}, TensorFlow.js needs fixed sizes`);
    const cells = isFixed(sizes) ? [product(sizes.slice(0, -1)), ...sizes.slice(-1)] : [];
    return addReshape(call, normalize(addReshape(call, input, cells, "before")), sizes, "after");
  });
}

function batchNormalization(call: Call): Value {
  const { settings } = call;
  const [axis = 0, another] = axesOf(call);
  if (another !== undefined) settings.refuseKey("axis");
  const shape = [call.shape[axis] ?? null];
  const { config, weights } = scalingOf(call, shape);
  // These change only how the statistics are gathered.
  settings.ignore("synchronized", "fused", "renorm_clipping", "renorm_momentum");
  const hasRenorm = settings.flag("renorm");
  if (hasRenorm) call.warn("renorm is left out, as TensorFlow.js has none");
  const state = [
    "moving_mean",
    "moving_variance",
    ...Array<undefined>(hasRenorm ? 3 : 0).fill(undefined),
  ];
  weights.push(...state.map((name) => ({ name, shape, isState: true })));
  return addBatchNormalization(
    call,
    axis,
    { ...config, momentum: settings.number("momentum", 0.99) },
    weights,
  );
}

function layerNormalization(call: Call): Value {
  const axes = axesOf(call);
  call.settings.only("rms_scaling", false);
  call.require(call.shape.length <= MAX_RANK, `TensorFlow.js has it only up to rank ${MAX_RANK}`);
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

/** It is a BatchNormalization whose statistics do not move. */
function normalization(call: Call): Value {
  const { settings } = call;
  settings.only("invert", false);
  const [axis = 0, another] = axesOf(call);
  if (
    another !== undefined ||
    settings.raw("axis") === undefined ||
    settings.integers("axis").length === 0
  )
    settings.refuseKey("axis", "normalize along one axis");
  const size = call.shape[axis] ?? 1;
  const spread = (given: unknown, key: string): number[] => {
    const values = [given].flat(MAX_RANK) as number[];
    const fits = values.every(Number.isFinite) && [1, size].includes(values.length);
    call.require(fits, `its ${key} does not have a number for each feature`);
    return Array.from({ length: size }, (_, at) => values[at % values.length] as number);
  };
  const weightOf = (name: string, key: string, given = settings.raw(key)): WantedWeight => {
    const values = given === undefined ? undefined : spread(given, key);
    return { name, shape: [size], values, isState: true, isExact: true };
  };
  const weights = [
    weightOf("gamma", "gamma", 1),
    weightOf("beta", "beta", 0),
    weightOf("moving_mean", "mean"),
    weightOf("moving_variance", "variance"),
  ];
  // One that was adapted to data also stores how much of it there was.
  if (settings.raw("mean") === undefined)
    weights.push({ name: undefined, shape: [], isState: true });
  call.warn("it becomes a BatchNormalization, which in training takes each batch's own statistics");
  const config = { epsilon: LEAST_VARIANCE, momentum: 1, trainable: false };
  return addBatchNormalization(call, axis, config, weights);
}

/** Each of the two may be a number, or a list with one for each channel. */
function rescaling(call: Call): Value {
  const { settings, shape } = call;
  const [scale, offset] = Object.entries({ scale: 1, offset: 0 }).map(([key, usual]) => {
    const given = settings.raw(key);
    if (!Array.isArray(given)) return settings.number(key, usual);
    const fits = given.every(Number.isFinite) && [1, shape.at(-1)].includes(given.length);
    call.require(fits, `its ${key} does not have a number for each place of the last axis`);
    return given as number[];
  });
  return call.add("Rescaling", { scale, offset });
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
for (const name of AUGMENTATIONS)
  NORMALIZATION[`Random${name}`] = { translate: onlyInTraining, mask: "changes" };
