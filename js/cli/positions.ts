// Tells of the weights that were paired by their order, since their names had nothing in common.
import type { Weight } from "../files/index.js";
import { oneLine } from "./terminal.js";

const MAX_NAMED = 3;

type Pairs = [Weight, Weight][];

export function positionLines(pairs: Pairs): string[] {
  if (pairs.length === 0) return [];
  const named = pairs.slice(0, MAX_NAMED).map(([a, b]) => `${a.name} with ${b.name}`);
  const more = pairs.length > named.length ? ` and ${pairs.length - named.length} more` : "";
  return [oneLine(`paired by position: ${named.join(", ")}${more}`)];
}

export function positionsJson(pairs: Pairs): { a: string; b: string }[] | undefined {
  return pairs.length > 0 ? pairs.map(([a, b]) => ({ a: a.name, b: b.name })) : undefined;
}
