// Which infinities a model is meant to have.
import type { Entry } from "../files/listing/types.js";
import type { Stats } from "../ops/values.js";

export const isConstant = ({ source }: Entry): boolean =>
  source === "const" || source === "default";

/**
 * Whether a constant that is not finite is part of a graph's working, and no weight. A graph needs
 * infinities as bounds and in masks, and sometimes a lone NaN. Only a frozen graph keeps weights
 * in constants, and those have many different values.
 */
export function isMeant(
  entry: Entry,
  { count, nans, min, max }: Omit<Stats, "histogram">,
  hasVariables: boolean,
): boolean {
  if (count === 1) return true;
  const isFrozen = entry.record === undefined && !(entry.metaGraph !== undefined && hasVariables);
  return nans === 0 && !(isFrozen && min < max);
}
