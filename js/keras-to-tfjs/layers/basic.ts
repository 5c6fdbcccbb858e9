// Dense layers and embeddings, layers that change a shape, and those that act only in training.
import type { Call, Rule, Value } from "../call.js";
import type { WantedWeight } from "../weights.js";
import { addActivated } from "./activations.js";
import {
  checkLora,
  isFixed,
  NO_ACTIVITY,
  product,
  stepwise,
  trainingOf,
} from "./usual-settings.js";

export const addIdentity = (call: Call): Value => call.add("Activation", { activation: "linear" });

export const biasOf = (hasBias: boolean, size: number | null): WantedWeight[] =>
  hasBias ? [{ name: "bias", shape: [size] }] : [];

function dense(call: Call): Value {
  const { settings, shape } = call;
  checkLora(call);
  const [units, hasBias] = [settings.count("units"), settings.flag("use_bias", true)];
  const config = { units, use_bias: hasBias, ...trainingOf(call, ["kernel", "bias"]) };
  const kernel = { name: "kernel", shape: [shape.at(-1) ?? null, units] };
  call.require(
    shape.length > 1 && shape.at(-1) !== null,
    "its input's last axis must have a fixed size",
  );
  return addActivated(call, "Dense", config, {
    shape: [...shape.slice(0, -1), units],
    weights: [kernel, ...biasOf(hasBias, units)],
  });
}

function embedding(call: Call): Value {
  const { settings, input, translation, around } = call;
  checkLora(call);
  settings.ignore("input_length");
  settings.only("sparse", false);
  const [rows, columns] = [settings.count("input_dim"), settings.count("output_dim")];
  const hasMask = settings.flag("mask_zero");
  const config = { input_dim: rows, output_dim: columns, mask_zero: hasMask };
  const output = call.add(
    "Embedding",
    { ...config, ...trainingOf(call, ["embeddings"]) },
    {
      shape: [...input.shape, columns],
      weights: [{ name: "embeddings", shape: [rows, columns] }],
    },
  );
  if (!hasMask) return output;
  const turnOff = (): void => {
    // Inside a TimeDistributed it makes no mask anyway.
    if (around.steps.length === 0) output.call.layer.config.mask_zero = false;
  };
  return { ...output, mask: translation.masks.make(output, input, turnOff) };
}

function masking(call: Call): Value {
  const { settings, input, translation } = call;
  translation.masks.checkPadding(input.mask);
  const value = settings.number("mask_value", 0);
  const output = call.add("Masking", { mask_value: value });
  // It also sets the masked steps to zero, which for a mask of zeros is no change.
  const identity = { className: "Activation", config: { activation: "linear" } };
  const canTurnOff = value === 0 && call.around.steps.length === 0;
  const turnOff = canTurnOff ? () => void Object.assign(output.call.layer, identity) : undefined;
  return { ...output, mask: translation.masks.make(output, input, turnOff) };
}

/** `sizes` are those of one sample. */
export function addReshape(
  call: Call,
  input: Value,
  sizes: (number | null)[],
  part?: string,
): Value {
  const config = { target_shape: sizes.map((size) => size ?? -1) };
  return call.add("Reshape", config, {
    from: [input],
    shape: [input.shape[0] ?? null, ...sizes],
    part,
  });
}

/** TensorFlow.js does not work out a size of -1 while it builds the next layers. */
function reshape(call: Call): Value {
  const target = call.settings.integers("target_shape");
  const sizes = call.shape.slice(1);
  const rest = isFixed(sizes) ? product(sizes) / -product(target) : null;
  return addReshape(
    call,
    call.input,
    target.map((size) => (size < 0 ? rest : size)),
  );
}

function flatten(call: Call): Value {
  const format = call.settings.choice("data_format", ["channels_last", "channels_first"]);
  const [batch = null, ...sizes] = call.shape;
  call.require(
    isFixed(sizes),
    "TensorFlow.js flattens only fixed sizes; give keras.Input a whole shape",
  );
  const size = isFixed(sizes) ? product(sizes) : null;
  // The layer of TensorFlow.js refuses an input that is flat already.
  if (sizes.length < 2) return addReshape(call, call.input, [size]);
  return call.add("Flatten", { data_format: format }, { shape: [batch, size] });
}

function permute(call: Call): Value {
  const dims = call.settings.integers("dims");
  return call.add("Permute", { dims }, { shape: [0, ...dims].map((at) => call.shape[at] ?? null) });
}

function repeatVector(call: Call): Value {
  const n = call.settings.count("n");
  const [batch = null, size = null] = call.shape;
  return call.add("RepeatVector", { n }, { shape: [batch, n, size] });
}

function dropout(call: Call): Value {
  const { settings, layer } = call;
  const noiseShape = settings.raw("noise_shape") ?? null;
  const config = { rate: call.rateOf("rate"), noise_shape: noiseShape };
  // AlphaDropout of TensorFlow.js cannot fill in the sizes that a noise shape leaves open.
  return call.add(layer.className, layer.className === "Dropout" ? config : { rate: config.rate });
}

/** It drops whole channels, which a Dropout does with a noise shape. */
function spatialDropout(call: Call): Value {
  const { settings, shape } = call;
  settings.ignore("noise_shape");
  const isFirst = settings.raw("data_format") === "channels_first";
  const kept = [0, isFirst ? 1 : shape.length - 1];
  const noiseShape = shape.map((_, axis) => (kept.includes(axis) ? null : 1));
  return call.add("Dropout", { rate: call.rateOf("rate"), noise_shape: noiseShape });
}

function activityRegularization(call: Call): Value {
  const factors = ["l1", "l2"].map((key) => call.settings.number(key, 0));
  if (factors.some((factor) => factor !== 0)) call.refuseFit(NO_ACTIVITY);
  return addIdentity(call);
}

export const BASIC: Record<string, Rule> = {
  Dense: stepwise(dense),
  Embedding: { translate: embedding, mask: "handled" },
  Masking: { translate: masking, mask: "handled" },
  Identity: stepwise(addIdentity),
  Reshape: { translate: reshape },
  Flatten: { translate: flatten },
  Permute: { translate: permute },
  RepeatVector: { translate: repeatVector },
  Dropout: stepwise(dropout),
  AlphaDropout: stepwise(dropout),
  GaussianDropout: stepwise(dropout),
  SpatialDropout1D: stepwise((call) => {
    call.settings.ignore("noise_shape");
    return call.add("SpatialDropout1D", { rate: call.rateOf("rate") });
  }),
  SpatialDropout2D: stepwise(spatialDropout),
  SpatialDropout3D: stepwise(spatialDropout),
  GaussianNoise: stepwise((call) => call.add("GaussianNoise", { stddev: call.rateOf("stddev") })),
  ActivityRegularization: stepwise(activityRegularization),
};
