// The numbers in layers' names, as evidence beside the order of the layers. A number only counts the
// layers that a process had made before, and a file's order may not be its model's. So a pair needs
// both to lead to the same partner.
import { groupBy } from "../../base/collections.js";
import { numberOf } from "../../files/listing/route.js";
import { type IsAutomatic, isModelName, isPosition, stemOf } from "./automatic.js";
import { type Candidate, hasRoute, leavesAgree, type Pair, withoutCell } from "./candidate.js";
import {
  areEven,
  arraysOf,
  byShape,
  groupSides,
  haveSameShapes,
  lookalikes,
  MAX_LOOKALIKES,
  type Sides,
  zip,
} from "./matches.js";
import {
  areSurelyPlaced,
  inModelOrder,
  modelDepthOf,
  type Relation,
  relationsIn,
} from "./order.js";

/** What one model's file shows of the layers around its weights. */
class Outline {
  readonly relation: (one: Candidate, other: Candidate) => Relation;
  readonly #depth: number;
  readonly #classes = new Map<Candidate, string>();

  constructor(
    model: Candidate[],
    readonly isAutomatic: IsAutomatic,
  ) {
    this.relation = relationsIn(model, isAutomatic);
    this.#depth = modelDepthOf(model);
  }

  /** The layers around a weight inside the model, without the numbers that Keras gave them. */
  classesAround(weight: Candidate): string {
    const known = this.#classes.get(weight);
    if (known !== undefined) return known;
    const layers = withoutCell(weight.scope).slice(this.#depth);
    const classes = String(layers.map((each) => (this.isAutomatic(each) ? stemOf(each) : each)));
    this.#classes.set(weight, classes);
    return classes;
  }

  chosenAround({ scope }: Candidate): string[] {
    return withoutCell(scope)
      .slice(this.#depth, -1)
      .filter((layer) => !this.isAutomatic(layer));
  }

  areNestedAlike(one: Candidate, other: Candidate): boolean {
    return (
      one.places.length === other.places.length &&
      this.classesAround(one) === this.classesAround(other)
    );
  }
}

/** Keeps the pairs that lie before and after the same others in both models. */
function confirmed(pairs: Pair[], relationOf: (one: Pair, other: Pair) => Relation): Pair[] {
  const doubted = new Set<Pair>();
  const mates: [Pair, Pair][] = [];
  for (const [at, pair] of pairs.entries()) {
    for (const next of pairs.slice(at + 1)) {
      const relation = relationOf(pair, next);
      if (relation === "unknown") doubted.add(pair).add(next);
      if (relation === "by code") mates.push([pair, next], [next, pair]);
    }
  }
  // The layers that one class makes are in their places only if all of them are.
  const matesOf = groupBy(mates, ([one]) => one);
  for (const pair of doubted) for (const [, mate] of matesOf.get(pair) ?? []) doubted.add(mate);
  return pairs.filter((pair) => !doubted.has(pair));
}

class Numbering {
  readonly #outlines: [Outline, Outline];

  constructor(
    [a, b]: Sides,
    readonly isAutomatic: IsAutomatic,
  ) {
    this.#outlines = [new Outline(a, isAutomatic), new Outline(b, isAutomatic)];
  }

  /** The innermost layer that Keras has numbered, and the names inside that, such as `query`. */
  #numberedLayer({ scope }: Candidate): string[] {
    const layers = withoutCell(scope);
    const isNumbered = (layer: string): boolean => this.isAutomatic(layer) && !isModelName(layer);
    return layers.slice(layers.findLastIndex(isNumbered));
  }

  byClass(sides: Sides): Sides[] {
    return groupSides(sides, (weight) => {
      const [layer = "", ...inner] = this.#numberedLayer(weight);
      // A wrapper has no weights of its own, so only its name shows that it is there.
      const isWrapped = weight.scope.some((each) => stemOf(each) === "time_distributed");
      return JSON.stringify([this.isAutomatic(layer) ? stemOf(layer) : layer, inner, isWrapped]);
    });
  }

  /** A conversion may leave out whole classes, as TensorFlow.js does with a frozen normalization. */
  haveSameClasses(sides: Sides): boolean {
    const uneven = this.byClass(sides).filter((group) => !byShape(group).every(areEven));
    return [0, 1].some((at) => uneven.every((group) => group[at]?.length === 0));
  }

  /** Splits lookalikes by the layers around them, as far as both files name those alike. */
  #byOuterLayers(group: Sides): Sides[] {
    const inA = new Set(group[0]);
    const outlineOf = (weight: Candidate): Outline => this.#outlines[inA.has(weight) ? 0 : 1];
    const ways = [
      groupSides(group, (weight) => outlineOf(weight).classesAround(weight)),
      groupSides(group, (weight) => String(outlineOf(weight).chosenAround(weight))),
    ];
    return ways.find((parts) => parts.every(areEven)) ?? [group];
  }

  #numberOf(weight: Candidate): number {
    return numberOf(this.#numberedLayer(weight)[0] ?? "");
  }

  #haveNumbers(weights: Candidate[]): boolean {
    return !weights.some((weight) => isPosition(this.#numberedLayer(weight)[0] ?? ""));
  }

  /** In the order in which the layers were made. A file that stores no names has only their places. */
  #inOrder(weights: Candidate[]): Candidate[] {
    if (!this.#haveNumbers(weights)) return inModelOrder(weights);
    const areDistinct =
      groupBy(weights, (weight) => this.#numberOf(weight)).size === weights.length;
    return areDistinct ? weights.toSorted((a, b) => this.#numberOf(a) - this.#numberOf(b)) : [];
  }

  /** The same code numbers its layers from wherever the counter is, but with the same gaps. */
  #areShiftedAlike(pair: Pair, next: Pair): boolean {
    const shiftOf = ([a, b]: Pair): number => this.#numberOf(a) - this.#numberOf(b);
    return !this.#haveNumbers([...pair, ...next]) || shiftOf(pair) === shiftOf(next);
  }

  /** How two pairs lie in both models. It is unknown where the models disagree. */
  #relation(pair: Pair, next: Pair): Relation {
    const [[a, b], [nextA, nextB], [inA, inB]] = [pair, next, this.#outlines];
    const [ofA, ofB] = [inA.relation(a, nextA), inB.relation(b, nextB)];
    if (ofA === "by code" || ofB === "by code")
      return this.#haveNumbers([...pair, ...next]) ? "by code" : "unknown";
    // Bare names may come from a `.weights.h5` file, which has the order only within each class, and
    // an `.h5` file lists frozen layers last.
    const isKept =
      (areSurelyPlaced(a, nextA) && areSurelyPlaced(b, nextB)) ||
      (inA.areNestedAlike(a, nextA) &&
        inB.areNestedAlike(b, nextB) &&
        this.#areShiftedAlike(pair, next));
    return isKept && ofA === ofB ? ofA : "unknown";
  }

  #haveOtherNames([a, b]: Pair): boolean {
    const [ofA, ofB] = [this.#outlines[0].chosenAround(a), this.#outlines[1].chosenAround(b)];
    return ofA.some((name) => !ofB.includes(name)) && ofB.some((name) => !ofA.includes(name));
  }

  pairsIn(group: Sides): Pair[] {
    const kept = this.#byOuterLayers(group).flatMap(([a, b]) => {
      const ordered: Sides = [this.#inOrder(a), this.#inOrder(b)];
      if (!areEven(ordered) || a.length > MAX_LOOKALIKES) return [];
      return confirmed(zip(ordered), (pair, next) => this.#relation(pair, next));
    });
    // Where a file of bare names disagrees once, its order may not be the model's at all.
    if (kept.length < group[0].length && !group.flat().every(hasRoute)) return [];
    return kept.filter((pair) => leavesAgree(...pair) && !this.#haveOtherNames(pair));
  }
}

/**
 * Pairs the layers of a class and shape in the order of their numbers, where their places confirm
 * that. The only layer of its class and shape needs no order. `sides` is what is left of `models`.
 */
export function pairsByNumbers(sides: Sides, models: Sides, isAutomatic: IsAutomatic): Pair[] {
  const numbering = new Numbering(models, isAutomatic);
  if (!numbering.haveSameClasses(arraysOf(sides)) && !haveSameShapes(sides)) return [];
  // A layer whose class one file does not show could be of any class that has its shape.
  return byShape(sides)
    .filter((ofShape) => numbering.haveSameClasses(ofShape))
    .flatMap((ofShape) => numbering.byClass(ofShape))
    .flatMap((ofClass) => {
      const byLeaf = groupSides(ofClass, ({ leaf }) => leaf);
      return byLeaf.every(areEven) ? byLeaf : lookalikes(ofClass);
    })
    .filter(areEven)
    .flatMap((group) => numbering.pairsIn(group));
}
