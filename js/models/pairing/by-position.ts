// Pairs the weights that their names did not. Each way is a guess, so the shapes must agree.
import { shortName } from "../../files/listing/names.js";
import { inNaturalOrder } from "../../io/tree.js";
import { groupBy } from "../group-by.js";
import { positionInExport } from "./by-name.js";
import {
  type Candidate,
  endingsOf,
  hasNoLeafName,
  type Matches,
  partsOf,
  shapesAgree,
} from "./candidate.js";

/** The order in which Keras's own layers make the layers inside them, where it is not the alphabet's. */
const INNER_ORDER = [/^query$/, /^key$/, /^value$/, /^gate$/, /^attention_output$/, /^forward_/];
/** So many layers that start alike are tried for a place in an export. */
const MAX_TRIED_LAYERS = 64;

/** A layer's weights without names can still be told apart by their shapes. */
function matchByShapeInLayer(matches: Matches): void {
  const keysBy = (spellings: (scope: string[]) => string[]) => (candidate: Candidate) =>
    spellings(candidate.scope).map((scope) => `${scope} ${candidate.shape}`);
  const asItIs = keysBy((scope) => [scope.join("/")]);
  for (const [ofA, ofB] of [
    [asItIs, keysBy(endingsOf)],
    [keysBy(endingsOf), asItIs],
  ] as const) {
    for (const [a, b] of matches.sharingKey(ofA, ofB)) {
      const isNameless = hasNoLeafName(a) !== hasNoLeafName(b);
      if (isNameless && !a.isAmbiguous && !b.isAmbiguous) matches.add(a, b, true);
    }
  }
}

/** The layers that have these weights, in the order in which they were most likely made. */
function layersOf(candidates: Candidate[]): Candidate[][] {
  const sortKeyOf = (layer: string): string => {
    const place = INNER_ORDER.findIndex((name) => name.test(layer));
    // A name sorts before the same name with a number.
    return `${place < 0 ? INNER_ORDER.length : place} ${layer} `;
  };
  const layers = groupBy(candidates, ({ scope }) => scope.map(sortKeyOf).join("/"));
  return inNaturalOrder([...layers.keys()]).map((key) => layers.get(key) as Candidate[]);
}

/**
 * An export may call all the kernels of a block `block/kernel`. But it lists them layer by layer, so
 * each run of its variables is given to the first layer in that block which has just such weights.
 */
function matchExportInOrder(matches: Matches, exported: Candidate[], others: Candidate[]): void {
  const placeOf = (candidate: Candidate): number => positionInExport(candidate) as number;
  const variables = exported.sort((a, b) => placeOf(a) - placeOf(b));
  const starts = groupBy(
    layersOf(others).flatMap((layer) => {
      const { scope, shape } = layer[0] as Candidate;
      return partsOf(scope).map((part) => ({ key: `${part} ${shape}`, layer }));
    }),
    ({ key }) => key,
  );
  const taken = new Set<Candidate[]>();
  for (let at = 0; at < variables.length;) {
    const { scope, shape } = variables[at] as Candidate;
    const fits = (own: Candidate, offset: number): boolean => {
      const variable = variables[at + offset];
      if (!variable || String(variable.scope) !== String(scope)) return false;
      return shapesAgree(own, variable) && (hasNoLeafName(own) || own.leaf === variable.leaf);
    };
    // The export may have the model's name where the other file has none.
    const waiting = endingsOf(scope).flatMap((part) => starts.get(`${part} ${shape}`) ?? []);
    const [layer] = waiting
      .map(({ layer }) => layer)
      .filter((layer) => !taken.has(layer))
      .slice(0, MAX_TRIED_LAYERS)
      .filter((layer) => layer.every(fits))
      .sort((a, b) => b.length - a.length);
    layer?.forEach((own, offset) => matches.add(own, variables[at + offset] as Candidate, true));
    if (layer) taken.add(layer);
    at += layer?.length ?? 1;
  }
}

/** Two files of one format may store a weight under one key, whatever its name. */
function matchByKey(matches: Matches): void {
  const keysOf = ({ weight: { name, entry } }: Candidate): string[] => [
    ...new Set([shortName(entry.name), ...(entry.aliases ? [] : [name])]),
  ];
  for (const [a, b] of matches.sharingKey(keysOf)) {
    if (shapesAgree(a, b)) matches.add(a, b, true);
  }
}

export function matchByPosition(matches: Matches): void {
  matchByShapeInLayer(matches);
  const isExported = (candidate: Candidate): boolean => positionInExport(candidate) !== undefined;
  for (const [one, other] of [
    [matches.a, matches.b],
    [matches.b, matches.a],
  ] as const) {
    const others = [...other].filter((candidate) => !isExported(candidate));
    matchExportInOrder(matches, [...one].filter(isExported), others);
  }
  matchByKey(matches);
}
