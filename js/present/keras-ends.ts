// The inputs and outputs of a Keras model, as far as its config states them. It has no output shapes.
import { isRecord } from "../base/collections.js";
import { shapeText } from "./words.js";

type Json = Record<string, unknown>;
const asRecord = (value: unknown): Json => (isRecord(value) ? value : {});

export interface ModelEnd {
  side: "input" | "output";
  name: string;
  /** An input's dtype and shape, or the class and the main settings of an output's layer. */
  text: string;
}

/** A reference to a layer is `[name, node, tensor]`, alone or in any nesting of lists and objects. */
function namesIn(references: unknown): string[] {
  if (Array.isArray(references) && typeof references[0] === "string") return [references[0]];
  return typeof references === "object" && references !== null
    ? Object.values(references).flatMap(namesIn)
    : [];
}

/** Keras 2 wraps a tuple as `{ class_name: "__tuple__", items }` in some files. */
function shapeIn(value: unknown): (number | null)[] | undefined {
  const sizes = isRecord(value) ? value.items : value;
  const isSize = (size: unknown): boolean => size === null || typeof size === "number";
  return Array.isArray(sizes) && sizes.every(isSize) ? (sizes as (number | null)[]) : undefined;
}

function inputOf(layer: Json): ModelEnd[] {
  const { name, dtype, batch_shape, batch_input_shape } = asRecord(layer.config);
  const shape = shapeIn(batch_shape ?? batch_input_shape);
  if (!shape) return [];
  const text = typeof dtype === "string" ? `${dtype} ${shapeText(shape)}` : shapeText(shape);
  return [{ side: "input", name: String(name), text }];
}

function outputOf(layer: Json): ModelEnd {
  const { name, units, filters, activation } = asRecord(layer.config);
  const parts = [
    `a ${String(layer.class_name)} layer`.replace(/^a (?=[AEIO])/, "an "),
    typeof units === "number" && `units ${units}`,
    typeof filters === "number" && `filters ${filters}`,
    typeof activation === "string" && `activation ${activation}`,
  ];
  return { side: "output", name: String(name), text: parts.filter(Boolean).join(", ") };
}

/** `config` is a file's, from Keras or TensorFlow.js. A subclassed model states at most one input's shape. */
export function endsOfKerasModel(config: unknown): ModelEnd[] {
  const model = asRecord(asRecord(config).model_config ?? config);
  const settings = Array.isArray(model.config) ? { layers: model.config } : asRecord(model.config);
  const layers = Array.isArray(settings.layers) ? settings.layers.map(asRecord) : [];
  const byName = new Map(layers.map((layer) => [asRecord(layer.config).name, layer]));
  const named = (references: unknown): Json[] =>
    namesIn(references).flatMap<Json>((name) => byName.get(name) ?? []);
  const isGraph = "input_layers" in settings;
  const inputs = (isGraph ? named(settings.input_layers) : layers.slice(0, 1)).flatMap(inputOf);
  const built = shapeIn(asRecord(model.build_config).input_shape);
  if (inputs.length === 0 && built)
    inputs.push({ side: "input", name: "-", text: shapeText(built) });
  return [...inputs, ...(isGraph ? named(settings.output_layers) : layers.slice(-1)).map(outputOf)];
}
