// The inputs of the model.
import type { Settings } from "../files/formats/keras/config.js";
import type { Translation, Value } from "./call.js";
import { isInteger, SettingsReader, unwrapped } from "./settings.js";
import type { SourceGraph, SourceLayer } from "./source.js";
import type { Shape, Target } from "./target.js";

const isShape = (value: unknown): value is Shape =>
  Array.isArray(value) &&
  value.length > 0 &&
  value.every((size) => size === null || isInteger(size));

/** A Sequential need have no InputLayer. Then its first layer, or its building, tells the shape. */
function impliedShape(model: SourceLayer): unknown {
  const first = model.inner?.layers.get("0");
  const { batch_input_shape: ofOld, batch_shape: ofNew } = first?.settings ?? {};
  const stated = ofOld ?? ofNew;
  const built = model.settings.build_input_shape ?? model.builtFor;
  // An Embedding of Keras 2 states a shape of its own accord, whatever it was built for.
  return unwrapped(built ?? stated) ?? (first?.inner && impliedShape(first));
}

function settingsOf(model: SourceLayer, input: SourceLayer | undefined): Settings {
  return input?.settings ?? { batch_shape: impliedShape(model) };
}

export function addInputs(
  model: SourceLayer,
  graph: SourceGraph,
  translation: Translation,
): Value[] {
  const { report, target } = translation;
  return graph.inputs.map(({ layer: key }) => {
    const input = graph.layers.get(key);
    const refuse = (reason: string): void => report.refuse(input ?? model, reason);
    const settings = new SettingsReader(settingsOf(model, input), refuse);
    const stated = [settings.raw("batch_shape"), settings.raw("batch_input_shape")].find(isShape);
    if (!stated) refuse("the shape of its input is not saved; start the model with keras.Input");
    const dtype = settings.raw("dtype") ?? "float32";
    if (typeof dtype !== "string" || !/^(b?float|u?int|bool)/.test(dtype))
      settings.refuseKey("dtype", "give the model numbers");
    for (const kind of ["sparse", "ragged", "optional"]) settings.only(kind, false);
    settings.ignore("name", "trainable");
    for (const unknown of settings.unread()) settings.refuseKey(unknown);

    const shape = stated ?? [];
    const isWhole = typeof dtype === "string" && dtype.includes("int");
    // TensorFlow.js gives an input of rank 1 a second axis before the model sees it.
    const fed = shape.length === 1 ? [...shape, 1] : shape;
    const config = { batch_input_shape: fed, dtype: isWhole ? "int32" : "float32" };
    const layer = target.addLayer("InputLayer", [input?.name ?? `${model.name}_input`], config);
    return { call: target.addCall(layer, []), index: 0, shape };
  });
}

/** Takes the second axis off an input that has one number for each sample. */
export function withStatedRank(input: Value, target: Target): Value {
  if (input.shape.length !== 1) return input;
  const layer = target.addLayer("Reshape", [`${input.call.layer.name}/scalar`], {
    target_shape: [],
  });
  return { ...input, call: target.addCall(layer, [input]) };
}

/** Keras casts integers for a layer that needs floats. In TensorFlow.js only the input can. */
export function castInputs(inputs: Value[], { layers }: Target): void {
  const others = layers.filter(({ className }) => className !== "Embedding");
  const takenAsFloats = new Set(
    others.flatMap(({ calls }) => calls.flatMap((call) => call.inputs.map((input) => input.call))),
  );
  for (const { call } of inputs) if (takenAsFloats.has(call)) call.layer.config.dtype = "float32";
}
