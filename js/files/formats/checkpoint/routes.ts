// The routes of a checkpoint's variables. A key is only the shortest way to a variable, which may
// lead through an optimizer or a list of all variables, so the routes come from the object graph.
import { groupBy } from "../../../base/collections.js";
import { attributeStep, placeIn, type Route, type RouteStep } from "../../listing/route.js";

/** As src/formats/checkpoint/names.h has it. */
export interface ObjectGraph {
  aliases: { key: string; name: string }[];
  keys: string[];
  references: { holder: number; object: number; name: string }[];
}

/** For a variable's position in the object graph, the first operation that reads it, as src/formats/graph/uses.h has it. */
export type VariableUses = Map<number, { operation: string; rank: number }>;

type Reference = ObjectGraph["references"][number];

const MAX_DEPTH = 100;
/** These lead a second time to what a model's layers hold. */
const SHORTCUT =
  /^(_?(non_)?trainable_variables|variables|_all_variables|keras_api|signatures|layer-\d+)$/;
/** Keras 3 keeps a model's layers behind these. */
const LAYER_LIST = /^(_functional|_operations|_layers)$/;
const OF_KERAS_3 = /^(_functional|_operations|_layers|_kernel|seed_generator)$/;
const OF_KERAS_2 = /^(layer_with_weights-0|kernel)$/;
const LIST_MEMBER = /^(?:layer_with_weights-)?(\d+)$/;
/** Keras's own layers make their weights in the order in which every format stores them. */
const USUAL_WEIGHT = /^_?(kernel|recurrent_kernel|bias|gamma|beta|moving_(mean|variance))$/;
/** These come right after another weight of the same layer. */
const LATER_WEIGHT =
  /^(bias|beta|recurrent_kernel|pointwise_kernel|moving_(mean|variance)|\w+_(scales?|zero)|zero_point|g_idx)$/;
const SLOT = "/.OPTIMIZER_SLOT/";
const KEY_ENDING = "/.ATTRIBUTES/VARIABLE_VALUE";

class Objects {
  readonly #held: Map<number, Reference[]>;
  /** The major version of Keras that wrote it, if the graph shows that. */
  readonly #keras: 2 | 3 | undefined;

  constructor(readonly graph: ObjectGraph) {
    const has = (names: RegExp): boolean => graph.references.some(({ name }) => names.test(name));
    this.#keras = has(OF_KERAS_3) ? 3 : has(OF_KERAS_2) ? 2 : undefined;
    this.#held = groupBy(graph.references, ({ holder }) => holder);
  }

  heldBy(object: number): Reference[] {
    return this.#held.get(object) ?? [];
  }

  /**
   * Whether an object's attributes come in the order in which Keras has its layers. The object may be a
   * dictionary, which Keras 2 sorts and its object graph does not. In Keras 3 it is the other way round,
   * and Keras also keeps the order in which lists were filled.
   */
  keepsOrder(held: Reference[], isLayer: boolean): boolean {
    const names = held.map(({ name }) => name);
    const isSorted = String(names) === String(names.toSorted());
    if (this.#keras === 2) return isLayer || isSorted;
    const isList = ({ object }: Reference): boolean => this.heldBy(object)[0]?.name === "0";
    const own = held.filter(({ name }) => !name.startsWith("_"));
    return !own.some(isList) && (isLayer || (this.#keras === 3 && !isSorted));
  }

  /** The members of one of the lists that an export has at its root. */
  listed(list: string): number[] {
    const found = this.heldBy(0).find(({ name }) => name === list);
    return found ? this.heldBy(found.object).map(({ object }) => object) : [];
  }
}

/** Goes through the layers in their order, so that a shared one lies where Keras stores it. */
function addLayerRoutes(objects: Objects, routes: Map<string, Route>): void {
  const { keys } = objects.graph;
  const visited = new Set<number>();
  const visit = (
    object: number,
    steps: RouteStep[],
    list: string,
    depth: number,
    isLayer: boolean,
  ): void => {
    if (visited.has(object) || depth > MAX_DEPTH) return;
    visited.add(object);
    const key = keys[object];
    if (key) routes.set(key, { loader: "tensorflow", steps });
    const held = objects.heldBy(object).filter(({ name }) => !SHORTCUT.test(name));
    const isListed = ({ name }: Reference): boolean =>
      LAYER_LIST.test(name) || LIST_MEMBER.test(name);
    const isUsual = held.every((each) => !keys[each.object] || USUAL_WEIGHT.test(each.name));
    const keepsOrder = objects.keepsOrder(held, isLayer);
    const inOrder = [...held.filter(isListed), ...held.filter((each) => !isListed(each))];
    for (const [position, { name, object: inner }] of inOrder.entries()) {
      if (LAYER_LIST.test(name)) {
        visit(inner, steps, name, depth + 1, isLayer);
        continue;
      }
      const index = LIST_MEMBER.exec(name)?.[1];
      const [siblings, isInOrder] = keys[inner] ? ["weights", isUsual] : ["attributes", keepsOrder];
      const place = isInOrder ? { order: placeIn(siblings, position) } : {};
      const step =
        index === undefined
          ? { ...attributeStep(name), ...place }
          : { key: `${list}_${index}`, order: placeIn(list, Number(index)) };
      const isOfModel = list === "" ? name.startsWith("layer_with_weights") : index !== undefined;
      const isModel = depth === 0 && name === "model";
      visit(inner, [...steps, step], "", depth + 1, isOfModel || isModel);
    }
  };
  visit(0, [], "", 0, true);
}

/** The layers around an operation. `stated` are those in the name of the variable that it reads. */
function layersAround(operation: string, stated: string[], isKeras3: boolean): string[] {
  const names = operation.split("/");
  if (!isKeras3) return names.slice(0, names.lastIndexOf(stated.at(-1) ?? "", -2) + 1);
  const scopes = names.slice(0, operation.endsWith("/ReadVariableOp") ? -2 : -1);
  // Keras 3 opens each layer's scope twice, which adds a number to it.
  const end = scopes.findIndex((scope) => !/_\d+$/.test(scope));
  const layers = scopes
    .slice(0, end < 0 ? undefined : end)
    .map((scope) => scope.replace(/_\d+$/, ""));
  // A quantized layer reads its weights outside its own scope.
  const own = stated.slice(-1).filter((layer) => layers.length > 0 && !layers.includes(layer));
  return [...layers, ...own];
}

/** An export has only the list `model.variables`, in which the weights of a layer lie together. */
function addExportRoutes(objects: Objects, uses: VariableUses, routes: Map<string, Route>): void {
  const { keys, aliases } = objects.graph;
  const names = new Map(aliases.map(({ key, name }) => [key, name]));
  const variables = objects.listed("variables");
  const known = new Set(variables);
  const isKeras3 = objects.listed("_all_variables").some((object) => !known.has(object));
  const untrained = new Set(objects.listed("non_trainable_variables"));
  const latestSteps = new Map<string, RouteStep>();
  // A variable that the graph never reads, such as a seed, has only a part of its scope.
  let [last, lastRead]: [string[], string[]] = [[], []];
  let layerStart = 0;
  for (const [index, object] of variables.entries()) {
    const key = keys[object];
    if (!key || routes.has(key)) continue;
    const stated = (names.get(key) ?? "").split("/");
    const leaf = stated.pop() as string;
    const use = uses.get(object);
    const around = layersAround(use?.operation ?? "", stated, isKeras3);
    const scope = (around.length > 0 ? around : stated).slice(0, MAX_DEPTH);
    // In a layer of the user's own, Keras 2 lists all that is not trained last.
    const mayBeMoved = !isKeras3 && untrained.has(object);
    // A model keeps its own layers in their places, unless it is a subclass, which puts its name on them.
    const unmovedDepth = stated[0] === scope[0] ? 1 : 2;
    const steps = scope.map((_, depth) => {
      const startOf = (layers: string[]): string => String(layers.slice(0, depth + 1));
      const goesOn = mayBeMoved || [last, lastRead].map(startOf).includes(startOf(scope));
      const known = goesOn ? latestSteps.get(startOf(scope)) : undefined;
      const step = known ?? {
        key: String(index),
        order: placeIn("", index, !mayBeMoved || depth < unmovedDepth),
      };
      latestSteps.set(startOf(scope), step);
      return step;
    });
    [last, lastRead] = [scope, use ? scope : lastRead];
    // Without the graph, the layers inside one of the user's own all go by the name of that.
    if (!LATER_WEIGHT.test(leaf)) layerStart = index;
    const layer =
      isKeras3 && around.length === 0
        ? [{ key: `${layerStart}`, order: placeIn("", layerStart) }]
        : [];
    const own = { key: `variables/${index}`, order: placeIn("", index) };
    routes.set(key, {
      steps: [...steps, ...layer, own],
      path: [...scope, leaf].join("/"),
      readAt: use?.rank,
    });
  }
}

/** Gives the route for a key. */
export function routesOf(
  graph: ObjectGraph,
  findUses: () => VariableUses,
): (key: string) => Route | undefined {
  const objects = new Objects(graph);
  const routes = new Map<string, Route>();
  addLayerRoutes(objects, routes);
  const isExport = objects.listed("variables").some((at) => !routes.has(graph.keys[at] ?? ""));
  if (isExport) addExportRoutes(objects, findUses(), routes);
  return (key) => {
    const [variable, slot] = key.split(SLOT);
    if (slot === undefined) return routes.get(key);
    const { loader, steps } = routes.get(variable + KEY_ENDING) ?? {};
    return steps && { loader, steps: [...steps, attributeStep(slot.replace(KEY_ENDING, ""))] };
  };
}
