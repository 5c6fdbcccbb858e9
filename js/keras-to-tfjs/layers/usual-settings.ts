// The settings that many classes of layer have.
import { isRecord } from "../../files/listing/manifest.js";
import type { Settings } from "../../files/formats/keras/config.js";
import { isKerasOwn } from "../../files/formats/keras/layers.js";
import type { Call, Rule, Value } from "../call.js";
import { type SettingsReader, spelt } from "../settings.js";
import type { Shape } from "../target.js";

const CONSTRAINTS = ["MaxNorm", "MinMaxNorm", "NonNeg", "UnitNorm"];

/** The rule of a layer that takes each step of a sequence alone. */
export const stepwise = (translate: Rule["translate"]): Rule => ({ translate, mask: "stays" });

function policyOf(dtype: unknown): unknown {
  if (!isRecord(dtype) || !isRecord(dtype.config)) return dtype;
  const { name, mode, source_name: from } = dtype.config;
  return name ?? [mode, from].join("_from_");
}

export function checkCommon(call: Call, settings: SettingsReader): void {
  settings.ignore("name", "trainable", "batch_input_shape", "seed");
  const policy = policyOf(settings.raw("dtype"));
  const isFull = typeof policy !== "string" || /^(float(32|64)|u?int\d+|_infer)$/.test(policy);
  if (!isFull) {
    const found = `TensorFlow.js computes in float32, and has no ${spelt("dtype", policy)}`;
    call.refuse(`${found}; load the weights into the model as built in float32, and save that`);
  }
  if (settings.raw("activity_regularizer") !== undefined)
    call.warn("the activity regularizer is left out, as TensorFlow.js has none");
}

/** The weights are loaded, so how they started does not matter. Any other key is unknown. */
export function finishSettings(settings: SettingsReader): void {
  for (const key of settings.unread()) {
    if (!key.endsWith("_initializer"))
      settings.refuse(`its setting ${spelt(key, settings.raw(key))} is not known`);
  }
}

function regularizerOf({ class_name: name, config }: Settings): Settings | undefined {
  if (!/^(L1|L2|L1L2)$/.test(String(name)) || !isRecord(config)) return undefined;
  const { l1 = 0, l2 = 0 } = config;
  return { class_name: "L1L2", config: { l1, l2 } };
}

function constraintOf({ class_name: name, config }: Settings): Settings | undefined {
  return CONSTRAINTS.includes(name as string) && isRecord(config)
    ? { class_name: name, config }
    : undefined;
}

/** The regularizers and constraints of the weights that the keys call so. Only training has them. */
export function trainingOf(call: Call, weights: string[], settings = call.settings): Settings {
  const config: Settings = {};
  for (const [kind, translate] of Object.entries({
    regularizer: regularizerOf,
    constraint: constraintOf,
  })) {
    for (const key of weights.map((weight) => `${weight}_${kind}`)) {
      const given = settings.raw(key);
      if (given === undefined) continue;
      const translated = isRecord(given) && isKerasOwn(given) ? translate(given) : undefined;
      if (translated) config[key] = translated;
      else call.warn(`the ${key} is left out, as TensorFlow.js has none like it`);
    }
  }
  return config;
}

/** A saved kernel has its low-rank adaptation merged into it. */
export function ignoreLora({ settings }: Call): void {
  settings.ignore("lora_rank", "lora_alpha");
}

export const isFixed = (shape: Shape): shape is number[] => !shape.includes(null);

export const product = (sizes: number[]): number => sizes.reduce((all, size) => all * size, 1);

/** Counts an axis from the first, where Keras may count it from the last. */
export const fromFirst = (axis: number, shape: Shape): number =>
  axis < 0 ? axis + shape.length : axis;

/** For a layer that TensorFlow.js computes right only along the last axis. `add` adds it. */
export function alongLastAxis(call: Call, axis: number, add: (input: Value) => Value): Value {
  const last = call.shape.length - 1;
  if (axis === last) return add(call.input);
  const order = call.shape.map((_, at) => (at === axis ? last : at === last ? axis : at));
  const swap = (value: Value, part: string): Value => {
    const shape = order.map((at) => value.shape[at] ?? null);
    return call.add("Permute", { dims: order.slice(1) }, { from: [value], shape, part });
  };
  return swap(add(swap(call.input, "swap")), "swap_back");
}
