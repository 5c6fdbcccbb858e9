// The order of a model's weights, as far as its file records it.
import { groupBy } from "../../base/collections.js";
import { numberOf } from "../../files/listing/route.js";
import { inNaturalOrder } from "../../io/tree.js";
import {
  type Candidate,
  hasRoute,
  layerName,
  layerOf,
  type Pair,
  type ModelPart,
} from "./candidate.js";
import { type IsAutomatic, isModelName, isPosition, stemOf } from "./automatic.js";
import type { Sides } from "./matches.js";

/** Each pair is held against so many others, which keeps a model of very many layers quick. */
const MAX_REACH = 64;

/** The first places at which the routes of two weights part. */
function parting(one: Candidate, other: Candidate): (ModelPart | undefined)[] {
  const depth = one.places.findIndex((place, at) => place !== other.places[at]);
  return [one.places[depth], other.places[depth]];
}

/** Whether a file has the two weights in the order of their model, whichever layers are frozen. */
export const areSurelyPlaced = (one: Candidate, other: Candidate): boolean =>
  hasRoute(one) && parting(one, other).every((place) => place?.step.order?.isSure !== false);

/**
 * Negative if `one` comes first, and positive if `other` does. It is 0 where the model's code fixes
 * the order or the file keeps none at all, and NaN where the file has lost the order of a list.
 */
type Comparison = (one: Candidate, other: Candidate) => number;

const indexOf = ({ places }: Candidate): number => places.at(-1)?.step.order?.index ?? NaN;

const byRoute: Comparison = (one, other) => {
  const [first, second] = parting(one, other).map((place) => place?.step);
  if (first?.order && first.order.list === second?.order?.list)
    return first.order.index - second.order.index;
  if (first?.isAttribute || second?.isAttribute) return 0;
  // A file without keys numbers its weights from the first to the last.
  return one.loader === undefined ? indexOf(one) - indexOf(other) : NaN;
};

const byPosition: Comparison = (one, other) => one.position - other.position;

function isSorted(weights: Candidate[]): boolean {
  const names = weights.map(({ weight }) => weight.entry.name);
  return [names.toSorted(), inNaturalOrder(names)].some((sorted) =>
    sorted.every((name, at) => name === names[at]),
  );
}

/** A file of bare names keeps its model's order, unless its writer has sorted them. */
function keepsOrder(side: Candidate[]): boolean {
  // A graph lists its constants, or its layers, as it happens to need them.
  if (side.some(({ weight: { entry } }) => entry.source === "const" || entry.route)) return false;
  // The library of safetensors sorts within each dtype, and each shard.
  const ofOneType = (weights: Candidate[]): Candidate[][] => [
    ...groupBy(weights, ({ weight }) => weight.entry.dtype).values(),
  ];
  const named = side.filter(({ hasLeafName }) => hasLeafName);
  const layers = [...groupBy(named, layerOf).values()].flatMap(ofOneType);
  const telling = layers.filter(({ length }) => length > 1);
  const mayHaveShards = side.some(({ weight }) => weight.entry.source !== "array");
  return !(mayHaveShards && telling.length > 0 ? telling : ofOneType(side)).every(isSorted);
}

export const hasOrder = (side: Candidate[]): boolean => side.some(hasRoute) || keepsOrder(side);

function comparisonFor(side: Candidate[]): Comparison {
  if (side.some(hasRoute)) return byRoute;
  return keepsOrder(side) ? byPosition : () => 0;
}

/** How many outer names all the weights have in common: 1 for the name of their model, or 0. */
export function modelDepthOf(side: Candidate[]): number {
  const model = side[0]?.scope[0];
  return side.every(({ scope }) => scope.length > 1 && scope[0] === model) ? 1 : 0;
}

const isListed = ({ scope }: Candidate): boolean => scope.some(isPosition);

/** Names such as `dense#1` come from a file that has the order only within each list. */
const byListing: Comparison = (one, other) => {
  const depth = one.scope.findIndex((layer, at) => layer !== other.scope[at]);
  const [first = "", second = ""] = [one.scope[depth], other.scope[depth]];
  const isOneList = isPosition(first) && isPosition(second) && stemOf(first) === stemOf(second);
  return isOneList ? numberIn(first) - numberIn(second) : NaN;
};

/** Where one weight lies from another. "by code" is for two layers that one class makes. */
export type Relation = "before" | "after" | "by code" | "unknown";

export function relationsIn(
  model: Candidate[],
  isAutomatic: IsAutomatic,
): (one: Candidate, other: Candidate) => Relation {
  const compare = comparisonFor(model);
  const areMadeTogether = (one: Candidate, other: Candidate): boolean => {
    if (one.loader) return parting(one, other).some((place) => place?.step.isAttribute);
    const depth = one.scope.findIndex((layer, at) => layer !== other.scope[at]);
    const maker = one.scope[depth - 1];
    return maker !== undefined && isAutomatic(maker) && !isModelName(maker);
  };
  return (one, other) => {
    if (areMadeTogether(one, other)) return "by code";
    const order =
      hasRoute(one) || !isListed(one) || !isListed(other)
        ? compare(one, other)
        : byListing(one, other);
    return order < 0 ? "before" : order > 0 ? "after" : "unknown";
  };
}

/** The number in a layer's name counts the layers of its class that were made before it. */
const numberIn = (layer: string): number => numberOf(layer.replace("#", "_"));

const numberInName = (candidate: Candidate): number => numberIn(layerName(candidate));

const byMaking: Comparison = (one, other) => numberInName(one) - numberInName(other);

/** Each item with each of those that follow it within reach. */
const withNeighbours = <Item>(items: Item[]): [Item, Item][] =>
  items.flatMap((item, at) =>
    items.slice(at + 1, at + MAX_REACH).map((next): [Item, Item] => [item, next]),
  );

/** Orders places that lie side by side, each of which is given by one of its weights. */
function placesInOrder(depth: number, firsts: Candidate[]): Candidate[] {
  if (firsts.slice(1).every((other) => byRoute(firsts[0] as Candidate, other)))
    return firsts.toSorted(byRoute);
  // A class most often holds its layers in the order in which it makes them.
  const made = firsts.toSorted(byMaking);
  const isClass = firsts.some(({ places }) => places[depth]?.step.isAttribute);
  if (isClass && !withNeighbours(made).some((both) => byRoute(...both) > 0)) return made;
  const lists = groupBy(firsts, ({ places }) => places[depth]?.step.order?.list);
  return [...lists.values()].flatMap((list) => list.toSorted(byRoute));
}

/** The weights at or inside some places that lie side by side, in the order of their model. */
function inOrderFrom(depth: number, weights: Candidate[]): Candidate[] {
  const branches = groupBy(weights, (weight) => weight.places[depth] ?? weight).values();
  const byFirst = new Map([...branches].map((own) => [own[0] as Candidate, own]));
  return placesInOrder(depth, [...byFirst.keys()]).flatMap((first) => {
    const own = byFirst.get(first) as Candidate[];
    return own.length > 1 ? inOrderFrom(depth + 1, own) : own;
  });
}

/** In the order of their model, as far as the file records that, and otherwise as they are. */
export const inModelOrder = (weights: Candidate[]): Candidate[] => inOrderFrom(0, weights);

/** The same, but where the file does not record the order, the numbers in the names decide. */
export function inLikelyOrder(weights: Candidate[], model: Candidate[]): Candidate[] {
  if (comparisonFor(model) === byPosition) return weights;
  return inModelOrder(weights.toSorted(byMaking));
}

/** Gives a function that says whether some pairs lie in the same order in both models. */
export function orderComparer(
  models: Sides,
  isAutomatic: IsAutomatic,
): (pairs: Pair[]) => "agree" | "disagree" | "unknown" {
  const [inA, inB] = models.map((model): Comparison => {
    const [compare, relation] = [comparisonFor(model), relationsIn(model, isAutomatic)];
    if (model.some(hasRoute)) return compare;
    // Bare names may come from a file that lists a class's layers by their attributes.
    return (one, other) => (relation(one, other) === "by code" ? 0 : compare(one, other));
  }) as [Comparison, Comparison];
  return (pairs) => {
    const signs = withNeighbours(pairs).map(([[a, b], next]) => inA(a, next[0]) * inB(b, next[1]));
    if (signs.some((sign) => sign < 0)) return "disagree";
    return signs.some(Number.isNaN) ? "unknown" : "agree";
  };
}

/**
 * An export keeps no attribute names, so its list hides that two lines of an `__init__` were swapped.
 * Its graph does not. This gives the lookalikes that the two graphs read in different orders.
 */
export function readInOtherOrders(pairs: Pair[]): Candidate[] {
  const readAt = ({ weight }: Candidate): number => weight.entry.route?.readAt ?? NaN;
  const read = pairs.filter((pair) => !pair.map(readAt).some(Number.isNaN));
  return [...groupBy(read, ([{ shape, leaf }]) => `${shape} ${leaf}`).values()].flatMap((alike) => {
    const [inA, inB] = ([0, 1] as const).map((side) =>
      alike.toSorted((one, other) => readAt(one[side]) - readAt(other[side])),
    );
    return (inA ?? []).filter((pair, at) => pair !== inB?.[at]).flat();
  });
}
