// An `.h5` file of Keras 1 or 2, or of a whole model. It has a group for each layer, which lists its
// weights by their whole names.
import { isRecord } from "../../../base/collections.js";
import { routesByNames } from "../../listing/named-routes.js";
import { placeIn, type Route } from "../../listing/route.js";
import type { Hdf5Contents, Hdf5Object } from "../hdf5/structure.js";

export interface ListedWeight {
  /** The name of the outermost layer that has it. */
  layer: string;
  /** Its position in that layer's list, by which Keras loads it. */
  position: number | undefined;
  alias: string;
}

const MAX_NESTING = 100;

/** A long list is split into `weight_names0` and so on. */
export const LISTS = /^(weight|layer)_names\d*$/;

function listOf({ attributes }: Hdf5Object, name: string): unknown[] | undefined {
  const pieces: unknown[][] = [];
  for (let i = 0; attributes.has(name + i); i++) pieces.push(attributes.get(name + i) as unknown[]);
  return attributes.get(name) ?? (pieces.length > 0 ? pieces.flat() : undefined);
}

/** The datasets that lie under a layer's group, by their paths. */
export function findListedWeights({ objects, datasets }: Hdf5Contents): Map<string, ListedWeight> {
  const positionsByLayer = new Map<string, Map<unknown, number>>();
  for (const object of objects) {
    const list = listOf(object, "weight_names");
    if (list) positionsByLayer.set(object.path, new Map(list.map((name, at) => [name, at])));
  }
  const found = new Map<string, ListedWeight>();
  for (const { path } of datasets) {
    for (let at = path.indexOf("/"); at > 0; at = path.indexOf("/", at + 1)) {
      const [group, name] = [path.slice(0, at), path.slice(at + 1)];
      const positions = positionsByLayer.get(group);
      if (!positions) continue;
      const layer = group.replace(/^model_weights\//, "");
      found.set(path, { layer, position: positions.get(name), alias: name.replace(/:0$/, "") });
      // A layer's name may have slashes, so its group can lie in another layer's.
      if (positions.has(name)) break;
    }
  }
  return found;
}

/** The routes of the weights that lie in a model's layers, by their paths. */
export function routesOfListed(
  { objects }: Hdf5Contents,
  weights: Map<string, ListedWeight>,
  config: unknown,
): Map<string, Route> {
  const names = objects.flatMap((object) => listOf(object, "layer_names") ?? []);
  const places = new Map(names.map((name, at) => [name, at]));
  const inOrder = [...weights]
    .filter(([, { layer, position }]) => places.has(layer) && position !== undefined)
    .map(([path, weight]) => ({ path, ...weight, index: places.get(weight.layer) as number }))
    .sort((a, b) => a.index - b.index || (a.position as number) - (b.position as number));
  const routes = routesByNames(
    inOrder.map(({ alias, layer, index }) => ({
      scope: alias.split("/").slice(0, -1),
      outermost: { name: layer, step: { key: layer, order: placeIn("", index) } },
    })),
    config,
  );
  return new Map(inOrder.map(({ path }, at) => [path, routes[at] as Route]));
}

/** Each layer of a config by its name, with the id of the shared layer that it is or lies in. */
function* sharedIn(layer: unknown, shared?: unknown, depth = 0): Generator<[unknown, unknown]> {
  if (!isRecord(layer) || !isRecord(layer.config) || depth > MAX_NESTING) return;
  const { name, layers } = layer.config;
  const id = shared ?? layer.shared_object_id;
  if (!Array.isArray(layers)) yield [name, id];
  else for (const inner of layers) yield* sharedIn(inner, id, depth + 1);
}

/**
 * A shared layer is stored once for each outermost layer that holds it, and a config of Keras 2 marks
 * it. This gives the path of each later copy of a weight, with the path of the first.
 */
export function originalsOfListed(
  weights: Map<string, ListedWeight>,
  routes: Map<string, Route>,
  config: unknown,
): Map<string, string> {
  const layers = isRecord(config) && isRecord(config.config) ? config.config.layers : undefined;
  const idsByOutermost = new Map(
    (Array.isArray(layers) ? layers : [])
      .filter(isRecord)
      .map((layer) => [isRecord(layer.config) && layer.config.name, new Map(sharedIn(layer))]),
  );
  const firsts = new Map<string, string>();
  const originals = new Map<string, string>();
  // The routes are in the order of the layers.
  for (const path of routes.keys()) {
    const { layer, alias } = weights.get(path) as ListedWeight;
    const ids = idsByOutermost.get(layer);
    const id = ids?.get(alias.split("/").find((name) => ids.has(name)));
    if (typeof id !== "number") continue;
    const first = firsts.get(`${id} ${alias}`);
    if (first === undefined) firsts.set(`${id} ${alias}`, path);
    else originals.set(path, first);
  }
  return originals;
}
