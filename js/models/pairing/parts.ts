// The parts of a model, such as its blocks and nested models. A weight's partner lies in the same
// parts, which tells apart some lookalikes whose order one of the files has lost.
import { groupBy } from "../../base/collections.js";
import { type IsAutomatic, isModelName, stemOf } from "./automatic.js";
import type { Candidate, Pair } from "./candidate.js";
import { groupSides, type Sides } from "./matches.js";

interface Part {
  /** The name of its layer, if the part is known by one. */
  name: string | undefined;
  weights: Candidate[];
  /** The shapes of its weights. */
  content: string;
}

/** A file shows a part as a place on its weights' routes, or as the start of their names. */
function partsOf(model: Candidate[]): Part[] {
  const members = model.flatMap((weight) => [
    ...weight.places.slice(0, -1).map((key) => ({ weight, key, name: undefined })),
    ...weight.scope.map((name, at) => ({
      weight,
      key: String(weight.scope.slice(0, at + 1)),
      name,
    })),
  ]);
  return [...groupBy(members, ({ key }) => key).values()].map((own) => {
    const weights = own.map(({ weight }) => weight);
    const content = weights
      .map(({ shape }) => shape)
      .sort()
      .join(" ");
    return { name: own[0]?.name, weights, content };
  });
}

/** Gives, for each weight, the places in `lists` of those that hold it. */
function holdersIn(lists: Candidate[][]): (weight: Candidate) => number[] {
  const held = lists.flatMap((list, at) => list.map((weight) => ({ weight, at })));
  const byWeight = groupBy(held, ({ weight }) => weight);
  return (weight) => byWeight.get(weight)?.map(({ at }) => at) ?? [];
}

/** Of two parts around one weight, one holds the other. So if they hold as much, they are the same. */
function aroundPairs([inA, inB]: [Part[], Part[]], made: Pair[]): Part[][] {
  const parts = [...inA, ...inB];
  const holders = holdersIn(parts.map(({ weights }) => weights));
  const around = (weight: Candidate): Part[] => holders(weight).map((at) => parts[at] as Part);
  const partners = new Map(made.flatMap(([a, b]) => around(a).map((part) => [part, b] as const)));
  return [...partners].flatMap(([part, partner]) => {
    const other = around(partner).find(({ content }) => content === part.content);
    return other ? [[part, other]] : [];
  });
}

/**
 * The parts of one class and content. A name may leave out some of the layers around a weight, so all
 * the parts of the class must agree. And a part may go by another name than its class, so one of the
 * files must have no other part of that content.
 */
function ofOneClass(sides: [Part[], Part[]], isAutomatic: IsAutomatic): Part[][] {
  const named = sides.map((parts) => parts.filter(({ name }) => name && !isModelName(name)));
  const [classesInA, classesInB] = named.map((parts) =>
    groupBy(parts, ({ name = "" }) => (isAutomatic(name) ? stemOf(name) : name)),
  );
  const contentsOf = (parts: Part[]): string => String(parts.map(({ content }) => content).sort());
  const alike = [...(classesInA ?? [])].flatMap(([name, own]) => {
    const others = classesInB?.get(name) ?? [];
    if (contentsOf(own) !== contentsOf(others)) return [];
    return [...groupBy([...own, ...others], ({ content }) => content)];
  });
  const countIn = (parts: Part[]): number => new Set(parts.flatMap(({ weights }) => weights)).size;
  const counts = sides.map(
    (parts) =>
      new Map(
        [...groupBy(parts, ({ content }) => content)].map(([content, all]) => [
          content,
          countIn(all),
        ]),
      ),
  );
  // The parts are those of both files, so they hold each weight twice.
  return alike
    .filter(([content, parts]) =>
      counts.some((inFile) => inFile.get(content) === countIn(parts) / 2),
    )
    .map(([, parts]) => parts);
}

/** Splits `sides`, which is what is left of `models`, by the parts that both files show. */
export function byParts(
  sides: Sides,
  models: Sides,
  made: Pair[],
  isAutomatic: IsAutomatic,
): Sides[] {
  if (sides.some(({ length }) => length === 0)) return [];
  const parts = models.map(partsOf) as [Part[], Part[]];
  const alike = [...aroundPairs(parts, made), ...ofOneClass(parts, isAutomatic)];
  const holders = holdersIn(alike.map((each) => each.flatMap(({ weights }) => weights)));
  return groupSides(sides, (weight) => String(holders(weight)));
}
