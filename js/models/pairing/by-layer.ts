// The weights of a layer stay together: once one of them has a partner, the others have theirs.
import { groupBy } from "../../base/collections.js";
import { type Candidate, layerOf, leavesAgree, type Pair, shapesAgree } from "./candidate.js";
import { groupSides, type Sides, zip } from "./matches.js";

export function pairsByLayers(made: Pair[], sides: Sides): Pair[] {
  const [inA, inB] = sides.map((side) => groupBy(side, layerOf)) as [Layers, Layers];
  const partners = groupBy(made, ([a]) => layerOf(a));
  return [...partners].flatMap(([layer, pairs]) => {
    const [other, another] = new Set(pairs.map(([, b]) => layerOf(b)));
    if (another !== undefined || layer === "" || other === "") return [];
    const mates: Sides = [inA.get(layer) ?? [], inB.get(other) ?? []];
    const areNamed = mates.flat().every(({ hasLeafName }) => hasLeafName);
    return groupSides(mates, ({ leaf, shape }) => (areNamed ? leaf : shape))
      .filter(([a, b]) => a.length === 1 && b.length === 1)
      .flatMap(zip)
      .filter((pair) => shapesAgree(...pair) && leavesAgree(...pair));
  });
}

type Layers = Map<unknown, Candidate[]>;
