// A TFLite model's wiring as evidence. Its converter renames weights, reorders the axes of kernels
// and folds layers together, so of another format's weights only some biases are still the same.
import { groupBy } from "../../base/collections.js";
import { countOf } from "../../base/arrays.js";
import { numberOf, type Wiring } from "../../files/listing/route.js";
import { automaticNames, isModelName } from "./automatic.js";
import { type Candidate, layerName, layerOf, type Pair, shapeInModel } from "./candidate.js";
import { areEven, groupSides, sharingKey, type Sides, zip } from "./matches.js";
import { inModelOrder, type Relation, relationsIn } from "./order.js";

const wiringOf = ({ weight }: Candidate): Wiring | undefined => weight.entry.route?.wiring;

const isOneLayer = (bias: Candidate): boolean => wiringOf(bias)?.bias?.isOneLayer === true;

/** Keras 3 adds a number to each layer's name in a graph, and Keras 2 does not. */
const SPELLINGS = [(name: string) => name, (name: string) => name.replace(/_\d+$/, "")];

/** The biases of the layers that have just kernels and a bias, with the size of the first kernel. */
function kernelSizesIn(model: Candidate[]): Map<Candidate, number> {
  const sizes = new Map<Candidate, number>();
  const shapeOf = ({ weight }: Candidate): readonly number[] => shapeInModel(weight.entry);
  for (const layer of groupBy(model, layerOf).values()) {
    const [bias, kernel] = layer.toSorted((a, b) => shapeOf(a).length - shapeOf(b).length);
    if (!bias || !kernel || shapeOf(bias).length !== 1) continue;
    if (shapeOf(kernel).length > 1 && (bias.leaf === "bias" || !bias.hasLeafName))
      sizes.set(bias, countOf(shapeOf(kernel)));
  }
  return sizes;
}

/**
 * Operations that each compute from the one before lie in that order in the model's list too. Those
 * of parallel branches do not, since the converter may order them by their names.
 */
function pairsInChain(
  [converted, biases]: Sides,
  relation: (one: Candidate, other: Candidate) => Relation,
): Pair[] {
  const inOrder = inModelOrder(biases).sort((a, b) => (relation(a, b) === "before" ? -1 : 0));
  const chains = new Set(converted.map((each) => wiringOf(each)?.bias?.chain));
  const isKnown = inOrder
    .slice(1)
    .every((next, at) => relation(inOrder[at] as Candidate, next) === "before");
  if (chains.size > 1 || !isKnown) return [];
  const pairs = zip([converted, inOrder]);
  const named = pairs.filter(([bias]) => isOneLayer(bias));
  // A class of the user's own may call its layers in another order than it lists them.
  const isOfModels = named.every(([{ scope }]) =>
    scope.slice(0, -1).every((outer) => SPELLINGS.some((spell) => isModelName(spell(outer)))),
  );
  const areNamesakes = SPELLINGS.some((spell) =>
    named.every(([a, b]) => spell(layerName(a)) === layerName(b)),
  );
  // A list of bare names is in the model's order for sure only if its numbers agree.
  const rises = inOrder
    .slice(1)
    .every((next, at) => numberOf(layerName(inOrder[at] as Candidate)) < numberOf(layerName(next)));
  const isPlaced = inOrder.every(({ places }) => places.length > 0);
  return areNamesakes || (isOfModels && (isPlaced || rises)) ? pairs : [];
}

function biasPairs(converted: Candidate[], model: Candidate[]): Pair[] {
  const kernelSizes = kernelSizesIn(model);
  const sizeOf = (bias: Candidate): number | undefined =>
    kernelSizes.get(bias) ?? wiringOf(bias)?.bias?.filterSize;
  const biases: Sides = [converted.filter((each) => wiringOf(each)?.bias), [...kernelSizes.keys()]];
  const groups = groupSides(biases, (bias) => `${bias.shape} ${sizeOf(bias)}`);
  if (groups.some(([own, others]) => own.some(isOneLayer) && others.length === 0)) return [];
  const isAutomatic = automaticNames([model, model]);
  const relation = relationsIn(model, isAutomatic);
  const byClass = (group: Sides): Sides[] => {
    const classes = groupSides(group, (bias) => layerName(bias).replace(/([_#]\d+)+$/, ""));
    return classes.every(areEven) ? classes : [group];
  };
  const pairs = groups.flatMap(byClass).flatMap((group) => {
    const byName = sharingKey(
      group,
      (bias) => [...new Set(SPELLINGS.map((spell) => spell(layerName(bias))))],
      (bias) => [layerName(bias)].filter((name) => !isAutomatic(name)),
    );
    if (!areEven(group)) return byName;
    const inOrder = group[0].length === 1 ? zip(group) : pairsInChain(group, relation);
    const partners = new Map(inOrder);
    if (inOrder.length === 0) return byName;
    return byName.every(([a, b]) => partners.get(a) === b) ? inOrder : [];
  });
  return pairs.filter(([bias]) => isOneLayer(bias));
}

export function pairsByWiring(sides: Sides): Pair[] {
  const [a, b] = sides;
  const [isWiredA, isWiredB] = sides.map((side) => side.some(wiringOf));
  if (isWiredA && !isWiredB) return biasPairs(a, b);
  if (isWiredB && !isWiredA) return biasPairs(b, a).map(([one, other]) => [other, one]);
  // In two graphs that are wired alike, the same use is the same weight.
  const pairs = sharingKey(sides, (weight) => {
    const wiring = wiringOf(weight);
    return wiring ? [`${wiring.graph} ${wiring.use} ${weight.shape}`] : [];
  });
  return pairs.length === a.filter(wiringOf).length ? pairs : [];
}

/** A bias with other layers folded into it is no weight of Keras's, even if it has the name of one. */
export function foldedBiases(sides: Sides): Candidate[] {
  const all = sides.flat();
  const hasKernels = all.some((weight) => weight.leaf === "kernel" && !wiringOf(weight));
  return hasKernels ? all.filter((weight) => wiringOf(weight)?.bias?.isOneLayer === false) : [];
}
