// What a pairing of two models' weights rests on, and what it has left open, in words.
import { someOf } from "../io/faults.js";
import type { PairingDoubt, WeightPairing } from "../models/pairing/index.js";
import type { Weight } from "../models/weights.js";
import { oneLine, plural } from "./words.js";

export const namesText = (weights: Weight[]): string => someOf(weights.map(({ name }) => name));

/** Says how many pairs have different names, with one of them as an example. */
export function positionLines(pairs: WeightPairing["byPosition"]): string[] {
  const [[a, b] = []] = pairs;
  if (!a || !b) return [];
  const more = pairs.length > 1 ? ` and ${pairs.length - 1} more` : "";
  return [oneLine(`paired by position: ${a.name} with ${b.name}${more}`)];
}

/** Such as `2 weights are not paired, as their names and their places in the models disagree`. */
export const doubtText = ({ reason }: PairingDoubt, weights: Weight[]): string =>
  `${plural(weights.length, "weight is", "weights are")} not paired, as ${reason}`;
