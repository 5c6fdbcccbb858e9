// Counting as evidence, between models whose weights have the same shapes. It still works where one
// file lacks the names or the classes of some layers.
import { groupBy } from "../../base/collections.js";
import { type IsAutomatic, isKerasClass, isModelName, isPosition, stemOf } from "./automatic.js";
import {
  type Candidate,
  hasRoute,
  layerName,
  layerOf,
  leavesAgree,
  type Pair,
  withoutCell,
} from "./candidate.js";
import {
  arraysOf,
  haveSameShapes,
  type KeysOf,
  lookalikes,
  MAX_LOOKALIKES,
  sharingKey,
  type Sides,
  zip,
} from "./matches.js";
import { inModelOrder, modelDepthOf, relationsIn } from "./order.js";

type PlaceOf = (weight: Candidate) => number;

/**
 * Pairs namesakes that have as many weights of their shape before them in both models, and as many
 * after. That holds also where one file lacks the names of those others.
 */
export function pairsByNamesInPlace(sides: Sides, models: Sides, isAutomatic: IsAutomatic): Pair[] {
  if (!haveSameShapes(models)) return [];
  const [placeInA, placeInB] = models.map((model) => {
    const relation = relationsIn(model, isAutomatic);
    // An `.h5` file lists a layer's untrained weights after those of the next layers.
    const layers = groupBy(inModelOrder(model), layerOf);
    const firstOf = (weight: Candidate): Candidate => layers.get(layerOf(weight))?.[0] ?? weight;
    const ofShapes = groupBy(model, ({ shape }) => shape);
    return (weight: Candidate): number => {
      const alike = ofShapes.get(weight.shape) ?? [];
      if (alike.length > MAX_LOOKALIKES) return NaN;
      const others = alike.filter((other) => layerOf(other) !== layerOf(weight));
      const relations = others.map((other) => relation(firstOf(other), firstOf(weight)));
      const isPlaced = relations.every((each) => each === "before" || each === "after");
      return isPlaced ? relations.filter((each) => each === "before").length : NaN;
    };
  }) as [PlaceOf, PlaceOf];
  const [keysOfA, keysOfB] = models.map((model) => {
    const depth = modelDepthOf(model);
    return ({ scope, leaf, shape }: Candidate): string[] => {
      const layers = withoutCell(scope)
        .slice(depth)
        .filter((layer) => !isModelName(layer));
      return layers.length === 0 || layers.some(isPosition)
        ? []
        : [`${String(layers)} ${leaf} ${shape}`];
    };
  }) as [KeysOf, KeysOf];
  const namesakes = sharingKey(sides, keysOfA, keysOfB);
  const places = namesakes.map(([a, b]) => [placeInA(a), placeInB(b)] as const);
  // One name in another place shows that the models were numbered differently.
  if (places.some(([inA, inB]) => inA < inB || inA > inB)) return [];
  // If both files have other layers of the class, their names ought to be alike too.
  const matched = new Set(namesakes.flat());
  const classOf = (weight: Candidate): string => `${stemOf(layerName(weight))} ${weight.shape}`;
  const [leftInA, leftInB] = sides.map(
    (side) =>
      new Set(
        side.filter((each) => !matched.has(each) && !isPosition(layerName(each))).map(classOf),
      ),
  );
  return namesakes.filter(
    ([a], at) =>
      places[at]?.[0] === places[at]?.[1] &&
      !(leftInA?.has(classOf(a)) && leftInB?.has(classOf(a))),
  );
}

/** In models of the same shapes, the only weight of its role and shape in a part has one possible partner. */
export function pairsByElimination(
  parts: Sides[],
  models: Sides,
  isAutomatic: IsAutomatic,
): Pair[] {
  if (![models, ...parts].every(haveSameShapes)) return [];
  const mayBeOneLayer = (pair: Pair): boolean => {
    const [a, b] = pair.map(layerName) as [string, string];
    if (isKerasClass(a) && isKerasClass(b)) return stemOf(a) === stemOf(b);
    // A position says nothing against any name.
    if (isPosition(a) || isPosition(b)) return true;
    // Among bare names, one that a person chose stands for a layer of that name alone.
    const isChosen = (weight: Candidate): boolean =>
      !hasRoute(weight) && weight.hasLeafName && !isAutomatic(layerName(weight));
    return (isAutomatic(a) || isAutomatic(b)) && !pair.some(isChosen);
  };
  return parts
    .flatMap((part) => lookalikes(arraysOf(part)))
    .filter((group) => group.every(({ length }) => length === 1))
    .flatMap(zip)
    .filter((pair) => leavesAgree(...pair) && mayBeOneLayer(pair));
}
