// The routes of weights that a file lists in order under their names, as an `.h5` file and a
// TensorFlow.js model do. A config, if there is one, gives the order of the layers.
import { isRecord } from "../../base/collections.js";
import { familyOf, kindOf, placeIn, type Route, type RouteStep } from "./route.js";

const MAX_NESTING = 100;

export interface NamedWeight {
  /** The names of the layers around it, as far as the file has them, from the outermost on. */
  scope: string[];
  /** The way to the outermost layer, where the file states that apart from the names. */
  outermost?: { name: string; step: RouteStep };
}

interface Way {
  steps: RouteStep[];
  /** The layer is a model, whose own layers the config lists too. */
  isModel: boolean;
  /** The name is that of a layer inside a wrapper, and the steps lead to the wrapper. */
  isWrapped?: boolean;
}

const nameOf = (layer: unknown): unknown =>
  isRecord(layer) && isRecord(layer.config) && (layer.config.name ?? layer.name);

/** The names of the layers inside a TimeDistributed or a Bidirectional. */
function wrappedBy(layer: unknown): string[] {
  const config = isRecord(layer) && isRecord(layer.config) ? layer.config : {};
  return [config.layer, config.backward_layer]
    .map(nameOf)
    .filter((name) => typeof name === "string");
}

function layersOf(model: unknown): unknown[] | undefined {
  const config = isRecord(model) ? model.config : undefined;
  // The first Sequentials had their layers as their whole config.
  const layers = isRecord(config) ? config.layers : config;
  return Array.isArray(layers) ? layers : undefined;
}

/** Whether each layer of a model computes from the one before it, so that no other order is possible. */
export function hasOneOrder(model: unknown, depth = 0): boolean {
  const layers = (layersOf(model) ?? [])
    .filter(isRecord)
    .filter((layer) => layer.class_name !== "InputLayer");
  // The layers of a Sequential state no inputs.
  const follows = ({ inbound_nodes: inputs }: Record<string, unknown>, at: number): boolean =>
    at === 0 ||
    inputs === undefined ||
    JSON.stringify(inputs).includes(JSON.stringify(nameOf(layers[at - 1])));
  return (
    depth < MAX_NESTING &&
    layers.every((layer, at) => follows(layer, at) && hasOneOrder(layer, depth + 1))
  );
}

/** The way to each layer of a config. A shared layer lies where it first comes. */
class LayersByName {
  readonly #ways = new Map<string, Way>();

  constructor(model: unknown) {
    this.#addInner(model, []);
  }

  /** An `.h5` file has a shared layer once in each outermost layer, and its names only within that. */
  #add(name: string, way: Way): void {
    for (const key of [name, `${way.steps[0]?.key}\n${name}`]) {
      if (!this.#ways.has(key)) this.#ways.set(key, way);
    }
  }

  #addInner(model: unknown, outer: RouteStep[]): void {
    for (const [index, layer] of (layersOf(model) ?? []).entries()) {
      const name = nameOf(layer);
      if (typeof name !== "string") continue;
      const kind = kindOf(String((layer as Record<string, unknown>).class_name));
      const steps = [...outer, { key: name, kind, order: placeIn("", index) }];
      this.#add(name, { steps, isModel: layersOf(layer) !== undefined });
      for (const inner of wrappedBy(layer))
        this.#add(inner, { steps, isModel: false, isWrapped: true });
      if (steps.length < MAX_NESTING) this.#addInner(layer, steps);
    }
  }

  /** The way to the innermost layer of a weight that the config lists, and the scope inside that. */
  find({ scope, outermost }: NamedWeight): [RouteStep[], string[]] {
    const wayTo = (name: string): Way | undefined =>
      this.#ways.get(outermost ? `${outermost.name}\n${name}` : name);
    const ways = scope.map(wayTo);
    const layer = ways.findIndex((way) => way && !way.isModel);
    const at = layer >= 0 ? layer : ways.findLastIndex(Boolean);
    const steps = ways[at]?.steps ?? [];
    const start = ways[at]?.isWrapped ? at : at + 1;
    if (!outermost) return [steps, scope.slice(start)];
    // A config may lack the name of a layer of the user's own, so only the file's list places them all.
    const inner = scope.slice(at >= 0 ? start : scope.indexOf(outermost.name) + 1);
    const kind = wayTo(outermost.name)?.steps[0]?.kind;
    return [[{ ...outermost.step, kind }, ...steps.slice(1)], inner];
  }
}

/** A Bidirectional puts the direction before the names of its two layers. */
function directionOf([layer = ""]: string[]): RouteStep[] {
  const index = ["forward_", "backward_"].findIndex((start) => layer.startsWith(start));
  return index < 0 ? [] : [{ key: layer, order: placeIn("directions", index) }];
}

/** `weights` are in the order in which the file lists them. */
export function routesByNames(weights: NamedWeight[], config: unknown): Route[] {
  const layers = new LayersByName(config);
  const innerSteps = new Map<string, RouteStep>();
  return weights.map((weight, index) => {
    const [steps, inner] = layers.find(weight);
    const own = { key: `#${index}`, order: placeIn("weights", index) };
    if (inner.length === 0) return { steps: [...steps, own] };
    const outer = String(steps.map(({ key }) => key));
    const key = inner.join("/");
    // Keras lists a layer's trainable weights first, so a frozen inner layer is out of its place.
    const order = placeIn(familyOf(inner.at(-1) ?? ""), index, false);
    const step = innerSteps.get(`${outer} ${key}`) ?? { key, order };
    innerSteps.set(`${outer} ${key}`, step);
    return { steps: [...steps, ...directionOf(inner), step, own] };
  });
}
