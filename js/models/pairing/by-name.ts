// Names as evidence. One that a person chose counts by itself. One that Keras gave counts only where
// nothing shows that the two models were numbered differently.
import { groupBy } from "../../base/collections.js";
import { type IsAutomatic, isModelName, stemOf } from "./automatic.js";
import {
  type Candidate,
  fullName,
  hasOrigin,
  hasRoute,
  haveSameName,
  layerName,
  type Pair,
  shapesAgree,
  withoutCell,
} from "./candidate.js";
import { groupSides, haveSameShapes, Matches, sharingKey, type Sides } from "./matches.js";
import { hasOrder, modelDepthOf, orderComparer } from "./order.js";

/** No model is nested more deeply, and the work grows with the square of this. */
const MAX_DEPTH = 16;

type Spellings = (scope: string[]) => string[][];

const asItIs: Spellings = (scope) => [scope];

/** A scope with its outer layers left out, as a reload or an export leaves them out. */
const endingsOf: Spellings = (scope) => {
  const last = scope.slice(-MAX_DEPTH);
  return last.map((_, start) => last.slice(start));
};

/** A scope with its inner layers left out too, as TensorFlow.js leaves out a cell. */
const partsOf: Spellings = (scope) => {
  const last = scope.slice(-MAX_DEPTH);
  return last.flatMap((_, end) => endingsOf(last.slice(0, end + 1)));
};

function withoutModel(side: Candidate[]): Spellings {
  const depth = modelDepthOf(side);
  return (scope) => [scope.slice(depth)];
}

/** Gives the text by which a scope is matched, or nothing if that scope is no evidence. */
type Spell = (scope: string[]) => string | undefined;

/** `shorter` are the ways in which one of the two files may have shortened its names. */
function pairsBySpelling(sides: Sides, spell: Spell, shorter: Spellings[]): Pair[] {
  const matches = new Matches(sides);
  const keysBy = (spellings: Spellings, tail: "leaf" | "shape") => (candidate: Candidate) => {
    const scopes = new Set(spellings(candidate.scope).flatMap((scope) => spell(scope) ?? []));
    return [...scopes].map((scope) => `${scope}/${candidate[tail]}`);
  };
  const steps: [Spellings, Spellings][] = [
    [asItIs, asItIs],
    [withoutModel(sides[0]), withoutModel(sides[1])],
    ...shorter.flatMap((spellings): typeof steps => [
      [asItIs, spellings],
      [spellings, asItIs],
    ]),
  ];
  for (const [ofA, ofB] of steps) {
    const found = sharingKey(matches.rest, keysBy(ofA, "leaf"), keysBy(ofB, "leaf"));
    matches.add(found.filter((pair) => shapesAgree(...pair) || haveSameName(...pair)));
  }
  // A layer's weights without names can still be told apart by their shapes.
  for (const [ofA, ofB] of steps.filter((step) => !step.includes(partsOf))) {
    const [a, b] = matches.rest;
    if ([...a, ...b].every(({ hasLeafName }) => hasLeafName)) break;
    const found = sharingKey([a, b], keysBy(ofA, "shape"), keysBy(ofB, "shape"));
    matches.add(found.filter(([one, other]) => one.hasLeafName !== other.hasLeafName));
  }
  return matches.made.filter(areNamedAlike);
}

/**
 * TFLite's converter fuses operations and numbers their scopes anew, so its `dense_1/bias` may be
 * that of Keras's `dense`. Such a name is only that of the same constant, or of a copy of it.
 */
export const areNamedAlike = ([a, b]: Pair): boolean =>
  a.isNamedByOperation === b.isNamedByOperation ||
  (!hasRoute(a) && !hasRoute(b) && fullName(a) === fullName(b));

/** A weight goes by the chosen names around it, and by the classes of the layers inside those. */
export function pairsByChosenNames(sides: Sides, isAutomatic: IsAutomatic): Pair[] {
  const spell: Spell = (scope) => {
    const end = scope.findLastIndex((layer) => !isAutomatic(layer)) + 1;
    if (end === 0 && scope.length > 0) return undefined;
    const chosen = scope.slice(0, end).filter((layer) => !isAutomatic(layer));
    return [...chosen, ...scope.slice(end).map(stemOf)].join("/");
  };
  return pairsBySpelling(sides, spell, [endingsOf, partsOf]);
}

/** Formats also differ in whether they name the one layer inside a TimeDistributed. */
function unwrapped(scope: string[]): string[] {
  const layers = withoutCell(scope);
  return stemOf(layers.at(-2) ?? "") === "time_distributed" ? layers.slice(0, -1) : layers;
}

/** For each pair, how many more layers the one name has than the other. */
const excessesOf = (pairs: Pair[]): number[] =>
  pairs.map(([a, b]) => unwrapped(a.scope).length - unwrapped(b.scope).length);

/**
 * One name on two different layers shows that the models were numbered differently. It has other shapes
 * in models whose shapes are the same, or it is nested more deeply in the file that shortens other names.
 */
function showRenumbering(namesakes: Pair[], models: Sides): boolean {
  const excesses = excessesOf(namesakes);
  if (excesses.some((each) => each > 0) && excesses.some((each) => each < 0)) return true;
  return !namesakes.every((pair) => shapesAgree(...pair)) && haveSameShapes(models);
}

/** A reload leaves out the names of nested models, but a layer does not move into another. */
function areShortenedAlike(pairs: Pair[], areOrdered: boolean): boolean {
  const excesses = excessesOf(pairs);
  if (new Set(excesses).size === 1) return true;
  const least = Math.min(...new Set(excesses.map(Math.abs)));
  const leftOut = pairs.flatMap(([a, b], at) => {
    const excess = excesses[at] as number;
    return (excess > 0 ? a : b).scope.slice(least, Math.abs(excess));
  });
  // Where both files keep the order of the layers, that shows whether one has moved.
  return areOrdered || leftOut.every(isModelName);
}

/** A converted model lacks the layers that became constants, and a file of names may lack any. */
const mayLackLayers = (weight: Candidate): boolean => !hasRoute(weight) || hasOrigin(weight);

/**
 * Pairs layers such as `dense_1` with their namesakes, if all the layers of that class have one and
 * lie in the same order. One of the files may also hold just some of them.
 */
export function pairsByAutomaticNames(
  sides: Sides,
  models: Sides,
  isAutomatic: IsAutomatic,
): Pair[] {
  const namesakes = new Matches(sides);
  // A weight that was written under its key, for want of a real name, goes back to that key.
  const written = sharingKey(sides, ({ weight }) => [weight.name]);
  namesakes.add(written.filter((pair) => !pair.every(hasRoute) && areNamedAlike(pair)));
  for (const shorten of [withoutCell, unwrapped]) {
    const spell: Spell = (scope) => shorten(scope).join("/") || undefined;
    namesakes.add(pairsBySpelling(namesakes.rest, spell, [endingsOf]));
  }
  if (showRenumbering(namesakes.made, models)) return [];
  const partners = new Map(namesakes.made);
  const originals = new Map(namesakes.made.map(([a, b]) => [b, a]));
  const compareOrders = orderComparer(models, isAutomatic);
  const areOrdered = models.every(hasOrder);
  const keepsOrder = (pairs: Pair[]): boolean => {
    const orders = compareOrders(pairs);
    // In a file that keeps no order, a name is the key that it is loaded by.
    return orders === "agree" || (orders === "unknown" && !areOrdered);
  };

  const [depthA, depthB] = models.map(modelDepthOf) as [number, number];
  const isOfModel = (excess: number): boolean => excess <= depthA && -excess <= depthB;

  const agreeing = ([a, b]: Sides): Pair[] | undefined => {
    const inB = new Set(b);
    const pairs = a.flatMap((one): Pair[] => {
      const other = partners.get(one);
      return other && inB.has(other) ? [[one, other]] : [];
    });
    const isWhole = (side: Candidate[]): boolean => side.length === pairs.length;
    if (isWhole(a) && isWhole(b)) return areShortenedAlike(pairs, areOrdered) ? pairs : undefined;
    // A layer that is stored twice has two places, and so its order confirms nothing.
    if ([a, b].some((side) => groupBy(side, fullName).size < side.length)) return undefined;
    const [part, rest] = isWhole(a) ? models : [models[1], models[0]];
    const isPart =
      (isWhole(a) || isWhole(b)) && part.length < rest.length && part.every(mayLackLayers);
    const isPlaced = pairs.flat().every(hasRoute) || excessesOf(pairs).every(isOfModel);
    return isPart && isPlaced ? pairs : undefined;
  };
  return groupSides(sides, (each) => stemOf(layerName(originals.get(each) ?? each))).flatMap(
    (group) => {
      const pairs =
        agreeing(group) ??
        groupSides(group, ({ shape }) => shape).flatMap((ofShape) => agreeing(ofShape) ?? []);
      const alike = groupBy(pairs, ([{ shape, leaf }]) => `${shape} ${leaf}`);
      return [...alike.values()].filter(keepsOrder).flat();
    },
  );
}
