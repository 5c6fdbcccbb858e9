// Which weight here is which weight there? `diff`, `update` and the inspector all ask this.
import { groupBy } from "../../base/collections.js";
import { unexpected } from "../../base/errors.js";
import { checkOptions, type OptionNames } from "../../base/options.js";
import type { Weight } from "../weights.js";
import { automaticNames, type IsAutomatic } from "./automatic.js";
import { pairsByElimination, pairsByNamesInPlace } from "./by-counting.js";
import { pairsByKeys } from "./by-key.js";
import { pairsByLayers } from "./by-layer.js";
import { pairsByAutomaticNames, pairsByChosenNames, areNamedAlike } from "./by-name.js";
import { pairsByNumbers } from "./by-number.js";
import { pairsByPlaces } from "./by-place.js";
import { foldedBiases, pairsByWiring } from "./by-wiring.js";
import { type Candidate, candidatesOf, fullName, leavesAgree, type Pair } from "./candidate.js";
import { areEven, lookalikes, Matches, sharingKey, type Sides, zip } from "./matches.js";
import { inLikelyOrder, inModelOrder, readInOtherOrders } from "./order.js";
import { byParts } from "./parts.js";

/** Weights that may have partners, and were left without. */
export interface PairingDoubt {
  /** Why, in words that follow "as": "their names and their places in the models disagree". */
  reason: string;
  /** Those of the first model. */
  a: Weight[];
  /** Those of the second model. */
  b: Weight[];
}

/** The result of `pairWeights`. It holds the very objects that were given. */
export interface WeightPairing {
  /** In the order of `a`. The shapes in a pair differ only if both weights have the same name. */
  pairs: [a: Weight, b: Weight][];
  /** Those of `pairs` whose names differ, and that were made by their places or their order. */
  byPosition: [a: Weight, b: Weight][];
  /** The weights of `a` that have no partner. */
  onlyA: Weight[];
  /** The weights of `b` that have no partner. */
  onlyB: Weight[];
  /** Those of `onlyA` and `onlyB` that fit each other, while nothing shows which is which. */
  doubts: PairingDoubt[];
}

/** The options of `pairWeights`. */
export interface PairingOptions {
  /** Pair in order the weights that would be left as `doubts`. That is a guess, so it is off by default. */
  byPosition?: boolean;
}

const PAIRING_OPTIONS: OptionNames<PairingOptions> = { byPosition: true };

const REASONS = {
  conflict: "their names and their places in the models disagree",
  converted: "TFLite keeps neither the names nor the places of layers",
  numbered: "only their numbers tell them apart, which change with each build",
  repeated: "the .h5 file has two layers of one name, and does not say whether they are one",
  unrelated: "they have no name, key or place in common",
};

/** The weights for which one kind of evidence names another partner than the other does. */
function conflictsBetween(first: Pair[], second: Pair[]): Set<Candidate> {
  const partners = new Map([...first, ...first.map(([a, b]): Pair => [b, a])]);
  const disputed = second.filter(
    ([a, b]) => (partners.get(a) ?? b) !== b || (partners.get(b) ?? a) !== a,
  );
  return new Set(disputed.flat().flatMap((each) => [each, partners.get(each) ?? each]));
}

/** The pairing of two models' own weights, or of their optimizers' state. */
class Pairing {
  readonly matches: Matches;
  /** The pairs whose names agree. */
  readonly named: Pair[] = [];
  readonly #isAutomatic: IsAutomatic;
  #conflicts = new Set<Candidate>();
  #repeated = new Set<Candidate>();

  constructor(readonly sides: Sides) {
    this.matches = new Matches(sides);
    this.#isAutomatic = automaticNames(sides);
  }

  #add(pairs: Pair[]): void {
    this.matches.add(pairs);
    this.matches.add(pairsByLayers(this.matches.made, this.sides));
  }

  /** Each format orders an optimizer's state in its own way, so only keys place that. */
  #byPlaces(sides: Sides): Pair[] {
    const isOptimizer = sides.flat().some(({ weight }) => weight.isOptimizer);
    return isOptimizer ? [] : pairsByPlaces(sides, this.#isAutomatic);
  }

  /**
   * An `.h5` file has a shared layer once in each model that holds it, and may not say that they are
   * one. Counted once, such a layer is no obstacle to the pairing of the others.
   */
  #besideRepeats(): Pair[] {
    const namesakes = this.sides.flatMap((side) => [
      ...groupBy(
        side.filter(({ weight }) => weight.entry.listed),
        fullName,
      ).values(),
    ]);
    const repeats = new Set(namesakes.flatMap((each) => inModelOrder(each).slice(1)));
    const once = this.sides.map((side) => side.filter((each) => !repeats.has(each))) as Sides;
    if (repeats.size === 0 || !areEven(once)) return [];
    this.#repeated = new Set(namesakes.filter(({ length }) => length > 1).flat());
    // The places around the others must not count the repeats either.
    const pairing = new Pairing(
      once.map((side) => candidatesOf(side.map(({ weight }) => weight))) as Sides,
    );
    pairing.followEvidence();
    return pairing.matches.made
      .map((pair) => pair.map(({ position }, side) => once[side]?.[position]) as Pair)
      .filter((pair) => !pair.some((each) => this.#repeated.has(each)));
  }

  followEvidence(): void {
    const placed = new Matches(this.sides);
    placed.add(pairsByKeys(this.sides));
    placed.add(pairsByWiring(this.sides));
    if (placed.rest.every((side) => side.length > 0)) placed.add(this.#byPlaces(this.sides));
    const named = pairsByChosenNames(this.sides, this.#isAutomatic);
    const hasName = new Set(named.flat());
    this.#conflicts = new Set([
      ...conflictsBetween(placed.made, named),
      ...readInOtherOrders(placed.made.filter(([a]) => !hasName.has(a))),
    ]);
    this.matches.setAside([...this.#conflicts, ...foldedBiases(this.sides)]);
    this.#add([...named, ...placed.made]);
    // With those out of the way, the others may have become the only ones of their kind.
    if (this.#conflicts.size === 0) this.#add(this.#byPlaces(this.matches.rest));
    const namesakes = pairsByAutomaticNames(this.matches.rest, this.sides, this.#isAutomatic);
    this.#add(namesakes);
    for (const pairsBy of [pairsByNumbers, pairsByNamesInPlace])
      this.#add(pairsBy(this.matches.rest, this.sides, this.#isAutomatic).filter(areNamedAlike));
    const parts = byParts(this.matches.rest, this.sides, this.matches.made, this.#isAutomatic);
    this.#add(pairsByElimination(parts, this.sides, this.#isAutomatic).filter(areNamedAlike));
    this.#add(this.#besideRepeats());
    this.named.push(...named, ...namesakes);
  }

  /** The groups of weights without partners that fit each other. */
  #open(): Sides[] {
    const paired = new Set(this.matches.made.flat());
    const rest = this.sides.map((side) => side.filter((each) => !paired.has(each))) as Sides;
    return lookalikes(rest).filter((group) => group.every((side) => side.length > 0));
  }

  guessByPosition(): void {
    const inOrder = (group: Sides): Sides =>
      group.map((side, at) => inLikelyOrder(side, this.sides[at] as Candidate[])) as Sides;
    const guesses = this.#open().filter(areEven).map(inOrder).flatMap(zip);
    this.matches.made.push(...guesses.filter((pair) => leavesAgree(...pair)));
  }

  *doubts(): Generator<[reason: string, Sides]> {
    for (const group of this.#open()) {
      const all = group.flat();
      const isNumbered = ({ scope }: Candidate): boolean => scope.some(this.#isAutomatic);
      if (all.some((each) => this.#conflicts.has(each))) yield [REASONS.conflict, group];
      else if (all.some((each) => this.#repeated.has(each))) yield [REASONS.repeated, group];
      else if (new Set(all.map((each) => each.isNamedByOperation)).size > 1)
        yield [REASONS.converted, group];
      else yield [all.every(isNumbered) ? REASONS.numbered : REASONS.unrelated, group];
    }
  }
}

function checkWeights(weights: Weight[]): void {
  const isWeight = (weight: Partial<Weight> | null): boolean =>
    typeof weight?.name === "string" && Array.isArray(weight.entry?.shape);
  if (!Array.isArray(weights) || !weights.every(isWeight))
    unexpected("weights as weightsOf gives them", weights);
}

/** A model's own weights, or its optimizer's state. */
const halfOf = (weights: Weight[], ofOptimizer: boolean): Candidate[] =>
  candidatesOf(weights.filter(({ isOptimizer = false }) => isOptimizer === ofOptimizer));

/** Orders weights as their model has them. A file of bare names can keep no more of their places. */
export const inOrderOfModel = (weights: Weight[]): Weight[] =>
  [false, true]
    .flatMap((ofOptimizer) => inModelOrder(halfOf(weights, ofOptimizer)))
    .map(({ weight }) => weight);

/** One format may show that a weight is an optimizer's where another does not. */
function pairsAcross(own: Pairing, state: Pairing): Pair[] {
  const [[ownA, ownB], [stateA, stateB]] = [own.matches.rest, state.matches.rest];
  const nameOf = (candidate: Candidate): string[] => [fullName(candidate)];
  return [...sharingKey([ownA, stateB], nameOf), ...sharingKey([stateA, ownB], nameOf)];
}

/** A name with fewer layers around it, as after a reload, is still that name. */
const haveOneName = (pair: Pair): boolean => {
  const [short, long] = pair
    .map((each) => `/${fullName(each)}`)
    .sort((a, b) => a.length - b.length);
  return (long as string).endsWith(short as string);
};

/**
 * Finds each weight of one model in another, also across formats and after a reload, a rebuild or an
 * export. It goes by what Keras and TensorFlow load by (keys, attributes and places in the model), and
 * by the names that a person chose. Where those are missing or disagree, the weights stay unpaired and
 * are listed in `doubts`. It reads no values.
 *
 * @example
 * const { pairs, doubts } = pairWeights(weightsOf(entriesOfA), weightsOf(entriesOfB));
 */
export function pairWeights(a: Weight[], b: Weight[], options?: PairingOptions): WeightPairing {
  [a, b].forEach(checkWeights);
  const { byPosition = false } = checkOptions(options, PAIRING_OPTIONS);
  if (typeof byPosition !== "boolean") unexpected("byPosition as true or false", byPosition);
  // A slot's name may end with its weight's, so an optimizer's state is paired apart.
  const halves = [false, true].map((ofOptimizer) => {
    const half = new Pairing([halfOf(a, ofOptimizer), halfOf(b, ofOptimizer)]);
    half.followEvidence();
    if (byPosition) half.guessByPosition();
    return half;
  }) as [Pairing, Pairing];

  const made = [...pairsAcross(...halves), ...halves.flatMap(({ matches }) => matches.made)];
  const partners = new Map(made.map((pair) => [pair[0].weight, pair]));
  const named = new Map(halves.flatMap((half) => half.named));
  const pairedInB = new Set(made.map(([, { weight }]) => weight));
  const pairing: WeightPairing = {
    pairs: [],
    byPosition: [],
    onlyA: a.filter((weight) => !partners.has(weight)),
    onlyB: b.filter((weight) => !pairedInB.has(weight)),
    doubts: [],
  };
  for (const match of a.flatMap((weight) =>
    [partners.get(weight)].filter((each) => each !== undefined),
  )) {
    const pair: [Weight, Weight] = [match[0].weight, match[1].weight];
    pairing.pairs.push(pair);
    if (named.get(match[0]) !== match[1] && !haveOneName(match)) pairing.byPosition.push(pair);
  }
  const doubts = groupBy(
    halves.flatMap((half) => [...half.doubts()]),
    ([reason]) => reason,
  );
  for (const [reason, groups] of doubts) {
    const doubted = new Set(
      groups.flatMap(([, sides]) => sides.flat().map(({ weight }) => weight)),
    );
    const among = (weights: Weight[]): Weight[] => weights.filter((each) => doubted.has(each));
    pairing.doubts.push({ reason, a: among(pairing.onlyA), b: among(pairing.onlyB) });
  }
  return pairing;
}
