// Places as evidence, between files that spell them differently. The weights that look alike are
// told apart step by step: by the attributes that hold them, and by their order in a list.
import { groupBy } from "../../base/collections.js";
import { familyOf, numberOf } from "../../files/listing/route.js";
import { type IsAutomatic, stemOf } from "./automatic.js";
import {
  type Candidate,
  hasRoute,
  leavesAgree,
  type Pair,
  type ModelPart,
  withoutCell,
} from "./candidate.js";
import { areEven, arraysOf, groupSides, lookalikes, type Sides, zip } from "./matches.js";

/** The weights whose routes go on through one place. */
interface Branch {
  place: ModelPart;
  weights: Candidate[];
}

type Fork = [a: Branch[], b: Branch[]];

const weightsOf = (branches: Branch[]): Candidate[] => branches.flatMap(({ weights }) => weights);

const sidesOf = (fork: Fork): Sides => fork.map(weightsOf) as Sides;

/** Splits weights where their routes first part. */
function branchesOf(weights: Candidate[]): Branch[] {
  const { places } = weights[0] as Candidate;
  const depth = places.findIndex((place, at) => weights.some((each) => each.places[at] !== place));
  const groups = groupBy(
    weights,
    (each) => each.places[depth] ?? (each.places.at(-1) as ModelPart),
  );
  return [...groups].map(([place, own]) => ({ place, weights: own }));
}

function groupFork([a, b]: Fork, keyOf: (branch: Branch) => unknown): Fork[] {
  const [inA, inB] = [groupBy(a, keyOf), groupBy(b, keyOf)];
  const keys = new Set([...inA.keys(), ...inB.keys()]);
  return [...keys].map((key) => [inA.get(key) ?? [], inB.get(key) ?? []]);
}

/** Groups the branches by a trait, if each group then has as many of them on both sides. */
function splitEvenly(fork: Fork, traitOf: (branch: Branch) => unknown): Sides[] | undefined {
  const groups = groupFork(fork, traitOf);
  return groups.every(([a, b]) => a.length === b.length) ? groups.map(sidesOf) : undefined;
}

const isAttribute = ({ place }: Branch): boolean => place.step.isAttribute === true;

/** Sets apart each attribute that both sides have. */
function byAttribute(fork: Fork): Sides[] | undefined {
  const shared = groupFork(fork, (branch) => isAttribute(branch) && branch.place.step.key).filter(
    ([[a], [b]]) => a && b && isAttribute(a),
  );
  const taken = new Set(shared.flat(2));
  const rest = fork.map((side) => side.filter((branch) => !taken.has(branch))) as Fork;
  return shared.length > 0 ? [...shared, rest].map(sidesOf) : undefined;
}

function inOrder(branches: Branch[]): Branch[] | undefined {
  const list = branches[0]?.place.step.order?.list;
  const orders = branches.map(({ place }) => place.step.order);
  if (!orders.every((order) => order?.isSure && order.list === list)) return undefined;
  const indexOf = ({ place }: Branch): number => place.step.order?.index as number;
  return branches.toSorted((one, other) => indexOf(one) - indexOf(other));
}

/** Cuts two lists wherever both have come to the end of a branch after as many weights. */
function cutAlike(fork: Fork): Sides[] {
  const [endsInA, endsInB] = fork.map((side) => {
    let end = 0;
    return new Set(side.map(({ weights }) => (end += weights.length)));
  }) as [Set<number>, Set<number>];
  const [a, b] = sidesOf(fork);
  const ends = [...endsInA].filter((end) => endsInB.has(end));
  return ends.map((end, at) => [a.slice(ends[at - 1], end), b.slice(ends[at - 1], end)]);
}

/** Whether no branch has a layer that was made before one of its class in the branch before. */
function areMadeInOrder(branches: Branch[]): boolean {
  const scopes = branches.map(({ weights }) => weights[0]?.scope ?? []);
  const isEarlier = (layer: string, other: string): boolean =>
    familyOf(layer) === familyOf(other) && numberOf(layer) < numberOf(other);
  return scopes.every(
    (scope, at) => !scopes[at - 1]?.some((other) => scope.some((layer) => isEarlier(layer, other))),
  );
}

/** A `.keras` file stores a dictionary as a list, in the order of its filling. Other files of Keras 2 sort it. */
const mayBeInDictionary = ({ place, weights }: Branch): boolean =>
  weights[0]?.loader === "keras" &&
  place.outer?.step.isAttribute === true &&
  !place.step.isAttribute;

function byOrder(fork: Fork): Sides[] | undefined {
  const [a, b] = fork.map(inOrder);
  if (!a || !b) return undefined;
  const isSure = !fork.flat().some(mayBeInDictionary) || [a, b].every(areMadeInOrder);
  return isSure ? cutAlike([a, b]) : undefined;
}

/** Keras keeps the order only within a class. */
function byClass(fork: Fork): Sides[] | undefined {
  const areKnown = fork.flat().every(({ place }) => place.step.kind);
  return areKnown ? splitEvenly(fork, ({ place }) => place.step.kind) : undefined;
}

/** An export's graph has all the layers around a weight, where an `.h5` file leaves some out. */
function showsNesting({ loader, weight }: Candidate): boolean {
  const { path, origin } = weight.entry.route ?? {};
  return loader !== undefined || (path !== undefined && origin === undefined);
}

/** Where names leave out some nesting, only an outermost layer is sure to show all that it holds. */
const isWhole = ({ place, weights }: Branch): boolean =>
  place.outer?.outer === undefined || weights.every(showsNesting);

/** Where a file states no classes, what a layer holds in all shows its class. */
function byContent(fork: Fork): Sides[] | undefined {
  const held = fork.filter((side) => side.some(isAttribute));
  if (held.length > (sidesOf(fork).flat().every(showsNesting) ? 1 : 0)) return undefined;
  if (!fork.flat().every(isWhole)) return undefined;
  return splitEvenly(fork, ({ place }) => place.shapes.toSorted().join(" "));
}

/** A layer that has its weights itself is no model of layers. */
function byNesting(fork: Fork): Sides[] | undefined {
  if (!sidesOf(fork).flat().every(showsNesting) || fork.flat().some(isAttribute)) return undefined;
  return splitEvenly(fork, ({ place }) =>
    [...place.inner.values()].some(({ inner }) => inner.size > 0),
  );
}

class Alignment {
  readonly pairs: Pair[] = [];

  constructor(readonly isAutomatic: IsAutomatic) {}

  align(sides: Sides): void {
    if (!areEven(sides) || sides[0].length === 0) return;
    if (sides[0].length === 1) return void this.pairs.push(...zip(sides));
    const fork = sides.map(branchesOf) as Fork;
    const ways = [
      byAttribute,
      byOrder,
      byClass,
      byContent,
      byNesting,
      (each: Fork) => this.#byMaking(each),
    ];
    for (const way of ways) {
      const parts = way(fork);
      const isSmaller = ([a, b]: Sides): boolean => a.length + b.length < 2 * sides[0].length;
      if (!parts?.every(isSmaller)) continue;
      return parts.forEach((part) => this.align(part));
    }
  }

  #layerOf({ scope }: Candidate): string {
    return withoutCell(scope).findLast(this.isAutomatic) ?? "";
  }

  /**
   * One file has the attributes of a class of the user's own, and the other only its inner layers'
   * names. The class's code makes those in the same order each time, whatever the counter is at.
   */
  #byMaking(fork: Fork): Sides[] | undefined {
    const [hasA, hasB] = fork.map((side) => side.some(isAttribute));
    if (hasA === hasB) return undefined;
    const sides = sidesOf(fork);
    if (sides.flat().some((weight) => this.#layerOf(weight).includes("#"))) return undefined;
    const parts = groupSides(sides, (weight) => stemOf(this.#layerOf(weight))).map((group) => {
      const [a, b] = group.map((side) =>
        [...groupBy(side, (weight) => numberOf(this.#layerOf(weight)))]
          .sort(([one], [other]) => one - other)
          .map(([, weights]) => weights),
      ) as [Candidate[][], Candidate[][]];
      return a.length === b.length ? a.map((own, at) => [own, b[at]] as Sides) : undefined;
    });
    if (parts.every((part) => part !== undefined)) return parts.flat();
    return hasA
      ? this.#byNumberedAttributes(fork)
      : swapped(this.#byNumberedAttributes([fork[1], fork[0]]));
  }

  /** Attributes such as `norm1` and `norm2`, whose layers were made in that order, are a list. */
  #byNumberedAttributes([attributes, listed]: Fork): Sides[] | undefined {
    const keyOf = ({ place }: Branch): string => place.step.key.replace(/_?(\d+)$/, "_$1");
    const madeAt = ({ weights }: Branch): number =>
      numberOf(this.#layerOf(weights[0] as Candidate));
    const sorted = attributes.toSorted(
      (one, other) => numberOf(keyOf(one)) - numberOf(keyOf(other)),
    );
    const isList = sorted.slice(1).every((branch, at) => {
      const before = sorted[at] as Branch;
      return familyOf(keyOf(branch)) === familyOf(keyOf(before)) && madeAt(before) < madeAt(branch);
    });
    // Layers that have names of their own were not paired by those, so their order settles nothing.
    const hasNames = groupBy(weightsOf(listed), (weight) => this.#layerOf(weight)).size > 1;
    const others = hasNames ? undefined : inOrder(listed);
    return isList && others ? cutAlike([sorted, others]) : undefined;
  }
}

const swapped = (parts: Sides[] | undefined): Sides[] | undefined => parts?.map(([a, b]) => [b, a]);

/** The attributes on the way to a weight's layer, but for those that hold the whole model. */
function attributesOf({ places }: Candidate): string[] {
  const start = places.findIndex(({ outer }) => outer?.inner.size !== 1);
  return places.slice(start, -1).flatMap(({ step }) => (step.isAttribute ? step.key : []));
}

/** One format may put a layer in a list where another has its attribute, but none renames that. */
function attributesAgree(pair: Pair): boolean {
  const [fewer, more] = pair.map(attributesOf).sort((a, b) => a.length - b.length) as [
    string[],
    string[],
  ];
  return fewer.every((attribute) => more.includes(attribute));
}

/** Places count only between models with as many weights. A counter is no part of that number. */
export function pairsByPlaces(sides: Sides, isAutomatic: IsAutomatic): Pair[] {
  const placed = sides.map((side) => side.filter(hasRoute)) as Sides;
  if (!areEven(arraysOf(placed))) return [];
  const alignment = new Alignment(isAutomatic);
  for (const group of lookalikes(placed)) alignment.align(group);
  return alignment.pairs.filter((pair) => leavesAgree(...pair) && attributesAgree(pair));
}
