// The routes of weights that a file lists in order under their names, as an `.h5` file and a
// TensorFlow.js model do. A config, if there is one, gives the order of the layers.
import { isRecord } from "../../base/collections.js";
import { familyOf, numberOf, placeIn, type Route, type RouteStep } from "./route.js";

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
}

function layersOf(model: unknown): unknown[] | undefined {
  const config = isRecord(model) ? model.config : undefined;
  // The first Sequentials had their layers as their whole config.
  const layers = isRecord(config) ? config.layers : config;
  return Array.isArray(layers) ? layers : undefined;
}

/** The way to each layer of a config. A shared layer lies where it first comes. */
class LayersByName {
  readonly #ways = new Map<string, Way>();

  constructor(model: unknown) {
    this.#addInner(model, []);
  }

  #addInner(model: unknown, outer: RouteStep[]): void {
    for (const [index, layer] of (layersOf(model) ?? []).entries()) {
      const name = isRecord(layer) && isRecord(layer.config) ? layer.config.name : undefined;
      if (typeof name !== "string") continue;
      const steps = [...outer, { key: name, order: placeIn("", index) }];
      const way = { steps, isModel: layersOf(layer) !== undefined };
      // An `.h5` file has a shared layer once in each outermost layer, and its names only within that.
      for (const key of [name, `${steps[0]?.key}\n${name}`]) {
        if (!this.#ways.has(key)) this.#ways.set(key, way);
      }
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
    if (!outermost) return [steps, scope.slice(at + 1)];
    // A config may lack the name of a layer of the user's own, so only the file's list places them all.
    const inner = scope.slice((at >= 0 ? at : scope.indexOf(outermost.name)) + 1);
    return [[outermost.step, ...steps.slice(1)], inner];
  }
}

/**
 * Keras lists a layer's trainable weights before the others, so a frozen inner layer is out of its
 * place. Inner layers of one class are in their order for sure only if their numbers agree with it.
 */
function unsureLists(found: [RouteStep[], string[]][]): Set<string> {
  const unsure = new Set<string>();
  const seen = new Set<string>();
  const highest = new Map<string, number>();
  for (const [steps, inner] of found) {
    const outer = String(steps.map(({ key }) => key));
    if (seen.has(`${outer} ${String(inner)}`)) continue;
    seen.add(`${outer} ${String(inner)}`);
    const list = `${outer} ${listOf(inner)}`;
    const number = numberOf(inner.findLast((name) => numberOf(name) > 0) ?? "");
    if (number <= (highest.get(list) ?? -1)) unsure.add(list);
    highest.set(list, number);
  }
  return unsure;
}

const listOf = (inner: string[]): string => familyOf(inner.at(-1) ?? "");

/** A Bidirectional puts the direction before the names of its two layers. */
function directionOf([layer = ""]: string[]): RouteStep[] {
  const index = ["forward_", "backward_"].findIndex((start) => layer.startsWith(start));
  return index < 0 ? [] : [{ key: layer, order: placeIn("directions", index) }];
}

/** `weights` are in the order in which the file lists them. */
export function routesByNames(weights: NamedWeight[], config: unknown): Route[] {
  const layers = new LayersByName(config);
  const found = weights.map((weight) => layers.find(weight));
  const unsure = unsureLists(found);
  const innerSteps = new Map<string, RouteStep>();
  return found.map(([steps, inner], index) => {
    const own = { key: `#${index}`, order: placeIn("weights", index) };
    if (inner.length === 0) return { steps: [...steps, own] };
    const outer = String(steps.map(({ key }) => key));
    const [key, list] = [inner.join("/"), listOf(inner)];
    const step = innerSteps.get(`${outer} ${key}`) ?? {
      key,
      order: placeIn(list, index, !unsure.has(`${outer} ${list}`)),
    };
    innerSteps.set(`${outer} ${key}`, step);
    return { steps: [...steps, ...directionOf(inner), step, own] };
  });
}
