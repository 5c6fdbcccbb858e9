// Stored keys as evidence: Keras and TensorFlow load a weight from the key that it has in the model.
import { groupBy } from "../../base/collections.js";
import { familyOf, routeText } from "../../files/listing/route.js";
import {
  type Candidate,
  fullName,
  hasOrigin,
  hasRoute,
  haveSameName,
  type Pair,
  type ModelPart,
  shapesAgree,
} from "./candidate.js";
import { areEven, sharingKey, type Sides, zip } from "./matches.js";

/**
 * A key such as `dense_1` counts the layers before it, so it means the same only in a list that has
 * as many. Each such step is therefore spelled with a number for what lies beside it.
 */
function stepSpeller(): (place: ModelPart) => string {
  const numbers = new Map<string, number>();
  const numberFor = (text: string): number => {
    if (!numbers.has(text)) numbers.set(text, numbers.size);
    return numbers.get(text) as number;
  };
  const listOf = ({ step, inner }: ModelPart): string =>
    step.isAttribute && inner.size > 0
      ? "/attributes"
      : inner.size > 0
        ? familyOf(step.key)
        : "/own";
  const listsByPlace = new Map<ModelPart, Map<string, number>>();
  const listsIn = (outer: ModelPart): Map<string, number> => {
    const known = listsByPlace.get(outer);
    if (known) return known;
    const lists = [...groupBy(outer.inner.values(), listOf)].map(
      ([list, members]) =>
        [list, numberFor(String(members.map(({ step }) => step.key).sort()))] as const,
    );
    listsByPlace.set(outer, new Map(lists));
    return new Map(lists);
  };
  return (place) => {
    const { step, outer } = place;
    if (step.isAttribute || !outer) return step.key;
    const lists = listsIn(outer);
    return `${step.key} ${lists.get(listOf(place))} ${lists.get("/attributes")}`;
  };
}

/** Two files that list the same keys, names and places hold one model, saved twice. */
function areListedAlike(sides: Sides): boolean {
  const listingOf = ({ weight: { entry }, shape }: Candidate): string =>
    JSON.stringify([entry.name, entry.function, shape, entry.aliases, entry.route]);
  return areEven(sides) && zip(sides).every(([a, b]) => listingOf(a) === listingOf(b));
}

/** A file of bare names that has all of another's, in the order of its listing, is a copy of it. */
const isCopiedByName = (sides: Sides): boolean =>
  sides.some((side) => !side.some(hasRoute)) &&
  areEven(sides) &&
  zip(sides).every(([a, b]) => a.weight.name === b.weight.name && a.shape === b.shape);

/**
 * A converted model lacks the weights that became constants, so its keys are not counted as in Keras.
 * But if every weight that it notes is in the other file just as noted, that file is its source.
 */
function pairsWithSource(sides: Sides): Pair[] | undefined {
  const [converted, another] = sides.filter((side) => side.length > 0 && side.every(hasOrigin));
  if (!converted || another) return undefined;
  const pairs = sharingKey(sides, (candidate) => {
    const { name, route } = candidate.weight.entry;
    const { key, place } = route?.origin ?? { key: name, place: routeText(route) };
    return [JSON.stringify([key, place, fullName(candidate), candidate.shape])];
  });
  return pairs.length === converted.length ? pairs : undefined;
}

/** Keras loads an `.h5` file by its lists, so two that list the same names there hold one model. */
function pairsByLists(sides: Sides): Pair[] | undefined {
  const pairs = sharingKey(sides, ({ weight: { entry }, shape }) =>
    entry.listed
      ? [JSON.stringify([entry.listed, entry.aliases, entry.route?.steps[0]?.order, shape])]
      : [],
  );
  return sides.every(({ length }) => length === pairs.length) ? pairs : undefined;
}

export function pairsByKeys(sides: Sides): Pair[] {
  if (areListedAlike(sides) || isCopiedByName(sides)) return zip(sides);
  const whole = pairsWithSource(sides) ?? pairsByLists(sides);
  if (whole) return whole;
  const spell = stepSpeller();
  const keysOf = ({ loader, places, leaf, hasLeafName }: Candidate): string[] => {
    if (loader === undefined) return [];
    const steps = [loader, ...places.map(spell)];
    // A quantized layer has more weights than it had, and the others keep their names.
    const byLeaf = loader === "keras" && hasLeafName ? [[...steps.slice(0, -1), leaf]] : [];
    return [steps, ...byLeaf].map((each) => JSON.stringify(each));
  };
  return sharingKey(sides, keysOf).filter(([a, b]) => shapesAgree(a, b) || haveSameName(a, b));
}
