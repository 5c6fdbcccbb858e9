// The settings that many classes of layer have.
import { isRecord } from "../../base/collections.js";
import { malformed } from "../../files/listing/manifest.js";
import type { Settings } from "../../files/formats/keras/config.js";
import { isKerasOwn } from "../../files/formats/keras/layers.js";
import type { Call, Rule, Value } from "../call.js";
import { type SettingsReader, shown, spelt, unwrapped } from "../settings.js";
import type { Output, Shape } from "../target.js";

/** These layers only move values, so they give integers for integers whatever their dtype. */
const MOVING = ["Reshape", "Flatten", "Permute", "RepeatVector", "Concatenate"];

/** The rule of a layer that takes each step of a sequence alone. */
export const stepwise = (translate: Rule["translate"]): Rule => ({ translate, mask: "stays" });

function policyOf(dtype: unknown): unknown {
  if (!isRecord(dtype) || !isRecord(dtype.config)) return dtype;
  const { name, mode, source_name: from } = dtype.config;
  return name ?? `${shown(mode)} from ${shown(from)}`.replaceAll('"', "");
}

const holdsIntegers = ({ call: { layer } }: Output): boolean =>
  layer.className === "InputLayer" && layer.config.dtype === "int32";

/** A layer whose dtype is an integer cuts off fractions, and no layer of TensorFlow.js does. */
function checkDtype(call: Call, policy: unknown): void {
  if (typeof policy !== "string" || /^(float(32|64)|_infer)$/.test(policy)) return;
  const { className } = call.layer;
  const found = `TensorFlow.js has no ${spelt("dtype", policy)}`;
  if (/^(mixed_)?b?float16$/.test(policy))
    call.warn(
      `TensorFlow.js computes in float32, where Keras rounds to ${policy.replace("mixed_", "")}`,
    );
  else if (!/^(u?int\d+|bool)$/.test(policy))
    call.refuse(`${found}; save the model before it is quantized`);
  else if (
    className === "CategoryEncoding"
      ? policy === "bool"
      : !(MOVING.includes(className) && call.inputs.every(holdsIntegers))
  )
    call.refuse(`${found}, and would keep the fractions; give the layer a float dtype`);
}

export const NO_ACTIVITY = "TensorFlow.js has no activity regularizers";

export function checkActivity(call: Call, settings: SettingsReader): void {
  if (settings.raw("activity_regularizer") !== undefined) call.refuseFit(NO_ACTIVITY);
}

export function checkCommon(call: Call, settings: SettingsReader): void {
  settings.ignore("name", "trainable", "batch_input_shape", "seed");
  checkDtype(call, policyOf(settings.raw("dtype")));
  checkActivity(call, settings);
}

/** The weights are loaded, so how they started does not matter. Any other key is unknown. */
export function finishSettings(settings: SettingsReader): void {
  for (const key of settings.unread()) {
    if (!key.endsWith("_initializer"))
      settings.refuse(`its setting ${spelt(key, settings.raw(key))} is not known`);
  }
}

/** The name of a layer inside another. */
export const nameIn = ({ name }: Settings): string =>
  typeof name === "string" ? name : malformed("a layer's name", name);

/** The class and the settings of a layer inside another, if it is one of Keras's own. */
export function innerOf(described: unknown): { className: string; settings: Settings } | undefined {
  if (!isRecord(described) || !isKerasOwn(described)) return undefined;
  const { class_name: className, config: settings } = described;
  if (typeof className !== "string") malformed("a layer's class", className);
  return isRecord(settings) ? { className, settings } : undefined;
}

function regularizerOf({ class_name: name, config }: Settings): Settings | null {
  if (!["L1", "L2", "L1L2"].includes(name as string) || !isRecord(config)) return null;
  const [l1, l2] = [config.l1, config.l2].map((factor) => unwrapped(factor) ?? 0);
  return [l1, l2].every(Number.isFinite) ? { class_name: "L1L2", config: { l1, l2 } } : null;
}

/**
 * The regularizers of the weights that the keys call so. No constraint is carried over: TensorFlow.js
 * ignores its own in training, and applies them while it loads the weights, which Keras does not.
 */
export function trainingOf(call: Call, weights: string[], settings = call.settings): Settings {
  const { around, translation } = call;
  const config: Settings = {};
  for (const weight of weights) {
    if (settings.raw(`${weight}_constraint`) !== undefined && around.isTrainable)
      call.refuseFit("TensorFlow.js applies no constraints in training");
    const key = `${weight}_regularizer`;
    const given = settings.raw(key);
    // Keras 2 adds the penalty of a frozen weight to the loss, and Keras 3 does not.
    if (given === undefined || (translation.isKeras3 && !around.isTrainable)) continue;
    config[key] = isRecord(given) && isKerasOwn(given) ? regularizerOf(given) : null;
    if (!config[key]) call.refuseFit("TensorFlow.js has no regularizers but L1 and L2");
  }
  return config;
}

export const hasRegularizer = (config: Settings): boolean =>
  Object.entries(config).some(([key, value]) => key.endsWith("_regularizer") && value !== null);

/** A saved kernel has its low-rank adaptation merged into it. */
export function checkLora(call: Call): void {
  call.settings.ignore("lora_alpha");
  if (call.settings.raw("lora_rank") && call.around.isTrainable)
    call.refuseFit("TensorFlow.js would train a whole kernel in place of its low-rank adaptation");
}

export const isFixed = (shape: Shape): shape is number[] => !shape.includes(null);

export const product = (sizes: number[]): number => sizes.reduce((all, size) => all * size, 1);

/** Counts an axis from the first, where Keras may count it from the last. */
export const fromFirst = (axis: number, shape: Shape): number =>
  axis < 0 ? axis + shape.length : axis;

/** The setting `axis`, counted from the first. */
export const axesOf = ({ settings, shape }: Call): number[] =>
  settings.integers("axis", [-1]).map((axis) => fromFirst(axis, shape));

/** Swaps two axes, unless they are the same. */
export function addSwap(
  call: Call,
  input: Value,
  [one, other]: [number, number],
  part?: string,
): Value {
  if (one === other) return input;
  const order = input.shape.map((_, at) => (at === one ? other : at === other ? one : at));
  const shape = order.map((at) => input.shape[at] ?? null);
  return call.add("Permute", { dims: order.slice(1) }, { from: [input], shape, part });
}

/** For a layer that TensorFlow.js computes right only along the last axis. `add` adds it. */
export function alongLastAxis(
  call: Call,
  axis: number,
  add: (input: Value) => Value,
  input = call.input,
): Value {
  const axes: [number, number] = [axis, call.shape.length - 1];
  return addSwap(call, add(addSwap(call, input, axes, "swap")), axes, "swap_back");
}
