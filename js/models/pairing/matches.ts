// The pairs that have been made so far, and the ways of grouping weights that all evidence uses.
import { groupBy } from "../../base/collections.js";
import type { Candidate, Pair } from "./candidate.js";

/** Some weights of the one model, and some of the other. */
export type Sides = [a: Candidate[], b: Candidate[]];

export type KeysOf = (candidate: Candidate) => string[];

/** Two models, of which more and more weights have found their partners. */
export class Matches {
  readonly made: Pair[] = [];
  readonly #a: Set<Candidate>;
  readonly #b: Set<Candidate>;

  constructor([a, b]: Sides) {
    this.#a = new Set(a);
    this.#b = new Set(b);
  }

  /** The weights that are still free. */
  get rest(): Sides {
    return [[...this.#a], [...this.#b]];
  }

  /** Makes each pair of which both weights are free. */
  add(pairs: Iterable<Pair>): void {
    for (const [a, b] of pairs) {
      if (!this.#a.has(a) || !this.#b.has(b)) continue;
      this.setAside([a, b]);
      this.made.push([a, b]);
    }
  }

  setAside(candidates: Iterable<Candidate>): void {
    for (const candidate of candidates) {
      this.#a.delete(candidate);
      this.#b.delete(candidate);
    }
  }
}

/** Groups both sides by one key. A group may be empty on one side. */
export function groupSides([a, b]: Sides, keyOf: (candidate: Candidate) => unknown): Sides[] {
  const [inA, inB] = [groupBy(a, keyOf), groupBy(b, keyOf)];
  const keys = new Set([...inA.keys(), ...inB.keys()]);
  return [...keys].map((key) => [inA.get(key) ?? [], inB.get(key) ?? []]);
}

export const areEven = ([a, b]: Sides): boolean => a.length === b.length;

/** Each weight is held against all its lookalikes, so more than these are not compared. */
export const MAX_LOOKALIKES = 500;

export const byShape = (sides: Sides): Sides[] => groupSides(sides, ({ shape }) => shape);

/** A counter, or the running sum of a metric, is no part of a model's layers. */
export const arraysOf = (sides: Sides): Sides =>
  sides.map((side) => side.filter(({ shape }) => shape !== "")) as Sides;

export const haveSameShapes = (sides: Sides): boolean => byShape(arraysOf(sides)).every(areEven);

export const zip = ([a, b]: Sides): Pair[] => a.map((one, at) => [one, b[at] as Candidate]);

/**
 * Groups the weights that could be taken for one another: those of one shape and one name within
 * their layers. Where one file lacks such names, all the rest of that shape are one group.
 */
export function lookalikes(sides: Sides): Sides[] {
  return byShape(sides).flatMap((ofShape) => {
    if (ofShape.flat().every(({ hasLeafName }) => hasLeafName))
      return groupSides(ofShape, ({ leaf }) => leaf);
    const named = groupSides(ofShape, ({ leaf, hasLeafName }) => hasLeafName && leaf).filter(
      (group) => areEven(group) && group[0][0]?.hasLeafName,
    );
    const taken = new Set(named.flat(2));
    const rest = ofShape.map((side) => side.filter((each) => !taken.has(each))) as Sides;
    return [...named, rest];
  });
}

/** The weights that share a key with each other, and none with a third. */
export function sharingKey([a, b]: Sides, keysOfA: KeysOf, keysOfB = keysOfA): Pair[] {
  const index = (side: Candidate[], keysOf: KeysOf) =>
    groupBy(
      side.flatMap((candidate) => keysOf(candidate).map((key) => ({ key, candidate }))),
      ({ key }) => key,
    );
  const inB = index(b, keysOfB);
  const partners = new Map<Candidate, Candidate | "several">();
  const note = (one: Candidate, partner: Candidate | "several"): void => {
    partners.set(one, (partners.get(one) ?? partner) === partner ? partner : "several");
  };
  for (const [key, ofA] of index(a, keysOfA)) {
    const ofB = inB.get(key);
    if (!ofB) continue;
    for (const [own, others] of [
      [ofA, ofB],
      [ofB, ofA],
    ] as const) {
      const partner = others.length === 1 && others[0] ? others[0].candidate : "several";
      for (const { candidate } of own) note(candidate, partner);
    }
  }
  return a.flatMap((one): Pair[] => {
    const other = partners.get(one);
    return typeof other === "object" && partners.get(other) === one ? [[one, other]] : [];
  });
}
