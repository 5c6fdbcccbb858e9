// The ways in which one weight's name may differ between two files, from the surest on.
import { shortName } from "../../files/listing/names.js";
import {
  type Candidate,
  endingsOf,
  hasNoLeafName,
  Matches,
  partsOf,
  pathOf,
  shapesAgree,
} from "./candidate.js";

/** The very same name is no guess, so such a pair is made even if its shapes differ. */
export function matchSameNames(matches: Matches): void {
  const nameOf = (candidate: Candidate): string[] => {
    if (!candidate.isAmbiguous) return [pathOf(candidate)];
    // An export numbers its variables, and any other key is a path through the user's objects.
    return positionInExport(candidate) === undefined ? [candidate.weight.name] : [];
  };
  for (const [a, b] of matches.sharingKey(nameOf)) {
    const isByPosition = hasNoLeafName(a) || hasNoLeafName(b);
    if (shapesAgree(a, b) || !(isByPosition || b.isRenumbered)) matches.add(a, b, isByPosition);
  }
}

/** A Keras export stores `model.variables` in their order. */
export function positionInExport({ weight }: Candidate): number | undefined {
  const position = /^variables\/(\d+)$/.exec(shortName(weight.entry.name))?.[1];
  return position === undefined ? undefined : Number(position);
}

/** How many outer names all the weights have in common: 1 for the name of their model, or 0. */
function modelDepthOf(candidates: Candidate[]): number {
  const model = candidates[0]?.scope[0];
  return candidates.every(({ scope }) => scope.length > 1 && scope[0] === model) ? 1 : 0;
}

type Spellings = (scope: string[]) => string[];

const asItIs: Spellings = (scope) => [scope.join("/")];

const withoutFirst =
  (depth: number): Spellings =>
  (scope) =>
    asItIs(scope.slice(depth));

export function matchByName(a: Candidate[], b: Candidate[]): Matches {
  const matches = new Matches(a, b);
  matchSameNames(matches);
  const keysBy = (spellings: Spellings) => (candidate: Candidate) =>
    candidate.isAmbiguous
      ? []
      : spellings(candidate.scope).map((scope) => `${scope}/${candidate.leaf}`);
  const steps: [Spellings, Spellings][] = [
    [withoutFirst(modelDepthOf(a)), withoutFirst(modelDepthOf(b))],
    [asItIs, endingsOf],
    [endingsOf, asItIs],
    [asItIs, partsOf],
    [partsOf, asItIs],
  ];
  for (const [ofA, ofB] of steps) {
    for (const [first, second] of matches.sharingKey(keysBy(ofA), keysBy(ofB))) {
      if (!shapesAgree(first, second)) continue;
      matches.add(first, second, hasNoLeafName(first) || hasNoLeafName(second));
    }
  }
  return matches;
}
