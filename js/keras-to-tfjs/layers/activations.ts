// Activations, as layers and as a setting of other layers.
import { isRecord } from "../../base/collections.js";
import type { Settings } from "../../files/formats/keras/config.js";
import { type Addition, Call, type Rule, type Value } from "../call.js";
import { WITHOUT_MASK } from "../masks.js";
import type { SettingsReader } from "../settings.js";
import {
  alongLastAxis,
  axesOf,
  checkCommon,
  finishSettings,
  innerOf,
  stepwise,
  trainingOf,
} from "./usual-settings.js";

/** These activations are the same in Keras and TensorFlow.js, and have the same names. */
const SAME = [
  ...["linear", "relu", "relu6", "elu", "selu", "gelu", "swish", "mish"],
  ...["sigmoid", "tanh", "softplus", "softsign", "softmax", "log_softmax"],
];
/** Keras 3's hard sigmoid has a slope of 1/6, and that of Keras 2 and TensorFlow.js one of 1/5. */
const HARD_SLOPES = 5 / 6;
/** The slope of the function `leaky_relu`. The layer LeakyReLU has another default. */
const LEAKY_SLOPE = 0.2;
/** The modules of the functions that are not the user's. Keras 3 looks up `builtins` among its own. */
const LIBRARIES = /^(builtins|keras|tf_keras|tensorflow)(\.|$)/;

function hardSigmoid(call: Call, input: Value): Value {
  const scaled = call.add("Rescaling", { scale: HARD_SLOPES }, { from: [input], part: "slope" });
  const config = { activation: "hard_sigmoid" };
  return call.add("Activation", config, { from: [scaled], part: "hard_sigmoid" });
}

function hardSwish(call: Call, input: Value): Value {
  return call.add("Multiply", {}, { from: [input, hardSigmoid(call, input)], part: "hard_swish" });
}

/** The activations that TensorFlow.js lacks, and that its layers can make up. */
const MADE_UP = new Map<unknown, (call: Call, input: Value) => Value>([
  ["hard_sigmoid", hardSigmoid],
  ["hard_silu", hardSwish],
  ["hard_swish", hardSwish],
  [
    "leaky_relu",
    (call, input) =>
      call.add("LeakyReLU", { alpha: LEAKY_SLOPE }, { from: [input], part: "leaky" }),
  ],
]);

/** Keras saves a function of `tf.nn` by its name, which for some has a version at its end. */
function activationOf(settings: SettingsReader, key: string): unknown {
  const given = settings.raw(key) ?? "linear";
  const isLibrarys =
    isRecord(given) &&
    given.class_name === "function" &&
    typeof given.module === "string" &&
    LIBRARIES.test(given.module);
  const name = isLibrarys ? given.config : given;
  return typeof name === "string" ? name.replace(/(?<=softmax)_v2$/, "") : name;
}

/** An activation that is a layer is translated as a call of its own. */
function addActivationLayer(call: Call, described: unknown, input: Value): Value | undefined {
  const { layer, translation, around } = call;
  const inner = innerOf(described);
  if (!inner || !Object.hasOwn(ACTIVATIONS, inner.className)) return undefined;
  const own = {
    ...layer,
    ...inner,
    name: `${layer.name}/activation`,
    path: `${layer.path}activation/`,
    outer: [...layer.outer, layer],
    order: layer.order + 0.5,
  };
  const innerCall = new Call(translation, own, around, [{ ...input, mask: undefined }], [], {});
  checkCommon(innerCall, innerCall.settings);
  const output = ACTIVATIONS[inner.className]?.translate(innerCall) as Value;
  finishSettings(innerCall.settings);
  call.added.push(...innerCall.added);
  return output;
}

function nameInTfjs(call: Call, activation: unknown): string | undefined {
  if (activation === "silu") return "swish";
  if (activation === "hard_sigmoid" && !call.translation.isKeras3) return activation;
  return SAME.find((name) => name === activation);
}

/** For an activation inside a cell, where no layer can stand in for it. */
export function innerActivation(call: Call, settings: SettingsReader, key: string): string {
  const given = activationOf(settings, key);
  const name = nameInTfjs(call, given);
  const advice = given === "hard_sigmoid" ? "its own has the slope of Keras 2's" : undefined;
  if (name === undefined) settings.refuseKey(key, advice);
  return name ?? "linear";
}

/** Adds a layer that has the setting `activation`. */
export function addActivated(
  call: Call,
  className: string,
  config: Settings,
  addition?: Addition,
): Value {
  const given = activationOf(call.settings, "activation");
  const name = nameInTfjs(call, given);
  const output = call.add(className, { ...config, activation: name ?? "linear" }, addition);
  if (name !== undefined) return output;
  const activated = MADE_UP.get(given)?.(call, output) ?? addActivationLayer(call, given, output);
  if (!activated) call.settings.refuseKey("activation");
  return activated ?? output;
}

function relu(call: Call): Value {
  const { settings } = call;
  settings.only("threshold", 0);
  const slope = settings.number("negative_slope", 0);
  if (settings.raw("max_value") === undefined)
    return slope === 0 ? call.add("ReLU", {}) : call.add("LeakyReLU", { alpha: slope });
  if (slope !== 0) settings.refuseKey("negative_slope", "not with a max_value");
  return call.add("ReLU", { max_value: settings.number("max_value") });
}

function prelu(call: Call): Value {
  const shared = call.settings.integers("shared_axes", []);
  const shape = call.shape.map((size, axis) => (shared.includes(axis) ? 1 : size)).slice(1);
  const config = { shared_axes: shared.length > 0 ? shared : null, ...trainingOf(call, ["alpha"]) };
  return call.add("PReLU", config, { weights: [{ name: "alpha", shape }] });
}

/** The layer Softmax of TensorFlow.js takes one axis only if that is the last, and heeds stray masks. */
function softmax(call: Call): Value {
  const { shape, input } = call;
  if (input.mask) call.refuse(`TensorFlow.js masks it in another way; ${WITHOUT_MASK}`);
  const axes = axesOf(call);
  const [axis = 0] = axes;
  call.require(
    axes.length > 0 && axes.every((each) => each > 0 && each < shape.length),
    "its axis is not one of a sample's",
  );
  if (axes.length > 1) {
    call.translation.masks.use(call.layer, undefined);
    return call.add("Softmax", { axis: axes });
  }
  return alongLastAxis(call, axis, (value) =>
    call.add("Activation", { activation: "softmax" }, { from: [value] }),
  );
}

export const ACTIVATIONS: Record<string, Rule> = {
  Activation: stepwise((call) => addActivated(call, "Activation", {})),
  ReLU: stepwise(relu),
  PReLU: stepwise(prelu),
  LeakyReLU: stepwise((call) => {
    const alpha = call.settings.number("negative_slope", call.settings.number("alpha", 0.3));
    return call.add("LeakyReLU", { alpha });
  }),
  ELU: stepwise((call) => {
    call.settings.only("alpha", 1);
    return call.add("Activation", { activation: "elu" });
  }),
  ThresholdedReLU: stepwise((call) =>
    call.add("ThresholdedReLU", { theta: call.settings.number("theta", 1) }),
  ),
  Softmax: { translate: softmax },
};
