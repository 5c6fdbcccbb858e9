// Which weight here is which weight there? `diff`, `update` and the inspector all ask this.
import { unexpected } from "../../base/errors.js";
import type { Weight } from "../weights.js";
import { matchByName, matchSameNames } from "./by-name.js";
import { matchByPosition } from "./by-position.js";
import { type Candidate, candidateOf, type Match, Matches, shapesAgree } from "./candidate.js";
import { renumbered } from "./numbers.js";

export interface WeightPairing {
  /** In the order of `a`. The shapes in a pair differ only if both weights have the same name. */
  pairs: [a: Weight, b: Weight][];
  /** Those of `pairs` that were made by the order of layers or weights, and not by names alone. */
  byPosition: [a: Weight, b: Weight][];
  onlyA: Weight[];
  onlyB: Weight[];
}

const isContradicted = ({ a, b }: Match): boolean => !shapesAgree(a, b);

const scoreOf = ({ made }: Matches): number =>
  made.reduce((score, match) => score + (isContradicted(match) ? -1 : 1), 0);

/** `dense_1` of one model may be `dense_2` of the other. The numbering that fits best is taken. */
function matchUnderBestNumbering(a: Candidate[], b: Candidate[]): Matches {
  let best = matchByName(a, b);
  const rules = [(inA: number, inB: number) => inA === inB];
  // Where one model has more layers of a kind, only a clash of shapes speaks against their names.
  if (best.made.some(isContradicted)) rules.push((inA, inB) => inA === inB || (inA > 1 && inB > 1));
  for (const fits of rules) {
    const others = renumbered(a, b, fits);
    if (!others.some(({ isRenumbered }) => isRenumbered)) continue;
    const matches = matchByName(a, others);
    if (scoreOf(matches) > scoreOf(best)) best = matches;
  }
  return best;
}

function checkWeights(weights: Weight[]): void {
  const isWeight = (weight: Partial<Weight> | null): boolean =>
    typeof weight?.name === "string" && Array.isArray(weight.entry?.shape);
  if (!Array.isArray(weights) || !weights.every(isWeight))
    unexpected("weights as weightsOf gives them", weights);
}

/**
 * Pairs the weights of two models: also of one model after a reload, a rebuild with other layer
 * numbers, an export, or a trip through TensorFlow.js. It reads no values.
 */
export function pairWeights(a: Weight[], b: Weight[]): WeightPairing {
  [a, b].forEach(checkWeights);
  // A slot's name may end with its weight's, so an optimizer's state is paired apart.
  const halves = [false, true].map((ofOptimizer) => {
    const pick = (weights: Weight[]): Candidate[] =>
      weights.filter(({ isOptimizer = false }) => isOptimizer === ofOptimizer).map(candidateOf);
    const matches = matchUnderBestNumbering(pick(a), pick(b));
    matchByPosition(matches);
    return matches;
  });
  // One format may show that a weight is an optimizer's where another does not.
  const across = [halves, halves.toReversed()].map(([first, second]) => {
    const matches = new Matches([...(first as Matches).a], [...(second as Matches).b]);
    matchSameNames(matches);
    return matches;
  });

  const made = [...halves, ...across].flatMap((matches) => matches.made);
  const byWeightOfA = new Map(made.map((match) => [match.a.weight, match]));
  const pairedInB = new Set(made.map((match) => match.b.weight));
  const onlyB = b.filter((weight) => !pairedInB.has(weight));
  const pairing: WeightPairing = { pairs: [], byPosition: [], onlyA: [], onlyB };
  for (const weight of a) {
    const match = byWeightOfA.get(weight);
    if (!match) {
      pairing.onlyA.push(weight);
      continue;
    }
    const pair: [Weight, Weight] = [weight, match.b.weight];
    pairing.pairs.push(pair);
    if (match.isByPosition) pairing.byPosition.push(pair);
  }
  return pairing;
}
