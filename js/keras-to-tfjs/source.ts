// A Keras config of any release, as graphs of layers and their calls.
import { isRecord } from "../base/collections.js";
import { malformed } from "../files/listing/manifest.js";
import type { Settings } from "../files/formats/keras/config.js";
import { isKerasOwn, keysOf } from "../files/formats/keras/layers.js";
import { quote, TensorProtoError } from "../base/errors.js";
import { isInteger, unwrapped } from "./settings.js";

/** One output of one call of a layer. */
export class Reference {
  constructor(
    readonly layer: string,
    public call: number,
    readonly output: number,
  ) {}
}

/** A tensor among the arguments is a Reference. */
export interface SourceCall {
  args: unknown[];
  kwargs: Settings;
}

export interface SourceLayer {
  className: string;
  name: string;
  settings: Settings;
  isKerasOwn: boolean;
  isTrainable: boolean;
  /** Where a `.keras` file has its weights. */
  path: string;
  /** The layers around it, from the outermost on, without the model itself. */
  outer: SourceLayer[];
  /** Its place among all the layers of the config. */
  order: number;
  /** The shape that it was built for, if the config says. */
  builtFor: unknown;
  calls: SourceCall[];
  /** What a model has, or a TimeDistributed. */
  inner?: SourceGraph;
}

export interface SourceGraph {
  layers: Map<string, SourceLayer>;
  inputs: Reference[];
  outputs: Reference[];
}

const MAX_NESTING = 32;
/** Keras 2 has this in place of a layer's name where an operation's first argument is no tensor. */
const CONSTANT = "_CONSTANT_VALUE";

const isListedReference = (value: unknown): value is [string, number, number, unknown?] =>
  Array.isArray(value) &&
  typeof value[0] === "string" &&
  isInteger(value[1]) &&
  (value[0] === CONSTANT ? value.length > 2 : isInteger(value[2]));

function withReferences(given: unknown): unknown {
  const isTensor = isRecord(given) && given.class_name === "__keras_tensor__";
  const value = unwrapped(isTensor && isRecord(given.config) ? given.config.keras_history : given);
  if (isTensor && !isListedReference(value)) malformed("the layer that gives a tensor", value);
  if (isListedReference(value))
    return value[0] === CONSTANT ? value[2] : new Reference(value[0], value[1], value[2]);
  if (Array.isArray(value)) return value.map(withReferences);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, withReferences(item)]),
  );
}

/** In Keras's order, in which a dictionary goes by its sorted keys. */
function leavesOf<Leaf>(value: unknown, isLeaf: (value: unknown) => value is Leaf): Leaf[] {
  if (isLeaf(value)) return [value];
  const keys = isRecord(value) ? Object.keys(value).sort() : [];
  const items: unknown[] = Array.isArray(value)
    ? value
    : keys.map((key) => (value as Settings)[key]);
  return items.flatMap((item) => leavesOf(item, isLeaf));
}

export const referencesIn = (value: unknown): Reference[] =>
  leavesOf(value, (item) => item instanceof Reference);

/** Keras 3 has a call's arguments. Keras 2 has its first, with the others beside each tensor. */
function callOf(node: unknown): SourceCall {
  if (isRecord(node) && "args" in node) {
    const { args, kwargs } = withReferences(node) as Settings;
    return { args: [args].flat(), kwargs: isRecord(kwargs) ? kwargs : {} };
  }
  const kwargs = withReferences(leavesOf(node, isListedReference)[0]?.[3]);
  return { args: [withReferences(node)], kwargs: isRecord(kwargs) ? kwargs : {} };
}

/** A nested model's own graph may count as its first call. Here the calls are counted from 0. */
function renumberCalls({ layers, outputs }: SourceGraph, isOfKeras3: boolean): void {
  const inCalls = [...layers.values()].flatMap(({ calls }) => calls.flatMap(referencesIn));
  const toModels = (isOfKeras3 ? outputs : [...inCalls, ...outputs]).filter(({ layer }) => {
    const { settings = {} } = layers.get(layer) ?? {};
    return isOfKeras3 ? "input_layers" in settings : "layers" in settings;
  });
  const fromZero = new Set(toModels.filter(({ call }) => call === 0).map(({ layer }) => layer));
  for (const reference of toModels) if (!fromZero.has(reference.layer)) reference.call--;
}

class Parser {
  #count = 0;

  /** `outer` is undefined for the model itself. */
  layer(described: unknown, path: string, outer?: SourceLayer[]): SourceLayer {
    if (!isRecord(described) || typeof described.class_name !== "string")
      malformed("a layer in the model's config", described);
    const { class_name: className, config, inbound_nodes: nodes, build_config: built } = described;
    // Before Keras 2.2.3, a Sequential's config is the list of its layers.
    const settings = isRecord(config) ? config : { layers: config };
    const name = described.name ?? settings.name;
    const layer: SourceLayer = {
      className,
      name: typeof name === "string" ? name : `layer_${this.#count}`,
      settings,
      isKerasOwn: isKerasOwn(described),
      isTrainable: settings.trainable !== false,
      path,
      outer: outer ?? [],
      order: this.#count++,
      builtFor: isRecord(built) ? built.input_shape : undefined,
      calls: Array.isArray(nodes) ? nodes.map(callOf) : [],
    };
    if (layer.outer.length > MAX_NESTING)
      throw new TensorProtoError("LIMIT_EXCEEDED", "the model's layers are nested too deeply");
    if (layer.isKerasOwn) layer.inner = this.#inner(layer, outer ? [...outer, layer] : []);
    return layer;
  }

  #inner(
    { className, settings, path }: SourceLayer,
    outer: SourceLayer[],
  ): SourceGraph | undefined {
    if (className === "TimeDistributed")
      return chainOf([this.layer(settings.layer, `${path}layer/`, outer)]);
    if (!Array.isArray(settings.layers)) return undefined;
    const described: unknown[] = settings.layers;
    const keys = keysOf(described);
    const all = described.map((each, at) => this.layer(each, `${path}layers/${keys[at]}/`, outer));
    if (className === "Sequential") return chainOf(all);

    const graph = {
      layers: new Map(all.map((layer) => [layer.name, layer])),
      inputs: referencesIn(withReferences(settings.input_layers)),
      outputs: referencesIn(withReferences(settings.output_layers)),
    };
    if (graph.layers.size < all.length || graph.outputs.length === 0)
      malformed("a model with outputs, and a name for each layer", settings.name);
    const hasArguments = (layer: unknown): boolean =>
      [(layer as Settings).inbound_nodes].flat().some((node) => isRecord(node) && "args" in node);
    renumberCalls(graph, described.some(hasArguments));
    return graph;
  }
}

/** Each layer is called on the output of the one before. The first may be an InputLayer. */
function chainOf(all: SourceLayer[]): SourceGraph {
  const [first] = all;
  const hasInput = first?.className === "InputLayer";
  // The keys need not be the names, which may be missing or come twice.
  const layers = new Map(all.map((layer, at) => [String(at), layer]));
  const input = new Reference(hasInput ? "0" : "input", 0, 0);
  let last = input;
  for (const [key, layer] of [...layers].slice(hasInput ? 1 : 0)) {
    layer.calls = [{ args: [last], kwargs: {} }];
    last = new Reference(key, 0, 0);
  }
  return { layers, inputs: [input], outputs: [last] };
}

export const parseModel = (config: unknown): SourceLayer => new Parser().layer(config, "");

export interface Step {
  /** It is the same for all the references to this call's outputs. */
  key: string;
  layer: SourceLayer;
  call: SourceCall;
}

export const keyOf = ({ layer, call }: Reference): string => `${call} ${layer}`;

export function stepOf({ layers }: SourceGraph, reference: Reference): Step | undefined {
  const layer = layers.get(reference.layer);
  const call = layer?.calls[reference.call];
  return call && { key: keyOf(reference), layer, call };
}

/** The calls that the outputs need, each after those that it needs. Masks are not followed. */
export function stepsOf(graph: SourceGraph): Step[] {
  const steps: Step[] = [];
  const done = new Set(graph.inputs.map(keyOf));
  const started = new Set<string>();
  const waiting = graph.outputs.toReversed();
  for (let next = waiting.at(-1); next; next = waiting.at(-1)) {
    if (done.has(keyOf(next))) {
      waiting.pop();
      continue;
    }
    const step = stepOf(graph, next);
    const needed = referencesIn([step?.call.args, { ...step?.call.kwargs, mask: null }]);
    const missing = needed.filter((reference) => !done.has(keyOf(reference)));
    if (!step || (missing.length > 0 && started.has(step.key))) {
      const message = `the model's config has a cycle or a loose end at ${quote(next.layer)}`;
      throw new TensorProtoError("MALFORMED", message);
    }
    started.add(step.key);
    for (const reference of missing.reverse()) waiting.push(reference);
    if (missing.length > 0) continue;
    done.add(step.key);
    steps.push(step);
  }
  return steps;
}
