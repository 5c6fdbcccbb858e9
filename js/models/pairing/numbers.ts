// Keras and TensorFlow.js number the layers that were given no name with counters that run on for
// as long as the program does. So a model that is built again has the same order, and other numbers.
import { groupBy } from "../group-by.js";
import type { Candidate } from "./candidate.js";

/** Keras writes `dense`, `dense_1`, and TensorFlow.js `dense_Dense1`. */
const COUNTER = /_(?:[A-Z][A-Za-z\d]{0,40}?)??(\d{1,9})$/;

const familyOf = (layer: string): string => layer.replace(COUNTER, "");

const numberOf = (layer: string): number => Number(COUNTER.exec(layer)?.[1] ?? 0);

function familiesOf(candidates: Candidate[]): Map<string, string[]> {
  const layers = [...new Set(candidates.flatMap(({ scope }) => scope))].sort();
  return groupBy(
    layers.sort((a, b) => numberOf(a) - numberOf(b)),
    familyOf,
  );
}

/**
 * Gives `b`'s layers the names that `a` has at the same places in their families. `fits` says, from
 * a family's sizes in both, whether to do so.
 */
export function renumbered(
  a: Candidate[],
  b: Candidate[],
  fits: (sizeInA: number, sizeInB: number) => boolean,
): Candidate[] {
  const inA = familiesOf(a);
  const names = new Map<string, string>();
  for (const [family, own] of familiesOf(b)) {
    const others = inA.get(family) ?? [];
    if (!fits(others.length, own.length)) continue;
    // No name has a slash, so a layer past the other family's end can meet none.
    own.forEach((layer, place) => names.set(layer, others[place] ?? `${layer}/`));
  }
  return b.map((candidate) => {
    const scope = candidate.scope.map((layer) => names.get(layer) ?? layer);
    const isRenumbered = scope.some((layer, at) => layer !== candidate.scope[at]);
    return { ...candidate, scope, isRenumbered };
  });
}
