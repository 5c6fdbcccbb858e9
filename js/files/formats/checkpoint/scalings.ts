// The quantized weights of a Keras model in a checkpoint or an export.
import { groupBy } from "../../../base/collections.js";
import { split } from "../../../io/tree.js";
import type { Row } from "../../listing/rows.js";
import { type Scaling, scalingOf } from "../../listing/scaling.js";

const QUANTIZED = /^(kernel|embeddings)$/;

/** The names of the layers inside one of Keras's own attention layers. */
const PROJECTION = /(?<=^|\/)(query|key|value|gate|attention_output)\/$/;

const leafOf = ({ aliases }: Row): string => split(aliases?.[0] ?? "")[1];

/** An export has no places for layers, but lists each layer's weights together. */
function layersOfExport(rows: Row[]): Row[][] {
  const indexOf = ({ route }: Row): number => route?.steps.at(-1)?.order?.index ?? 0;
  const layers: Row[][] = [];
  for (const row of rows.toSorted((a, b) => indexOf(a) - indexOf(b))) {
    if (QUANTIZED.test(leafOf(row))) layers.push([]);
    layers.at(-1)?.push(row);
  }
  return layers;
}

function layersOfCheckpoint(rows: Row[]): Row[][] {
  const placeOf = ({ route }: Row): string =>
    JSON.stringify(route?.steps.slice(0, -1).map(({ key }) => key));
  return [...groupBy(rows, placeOf).values()];
}

/** The names of the layers around a weight, as far as the file has them. */
const scopeOf = ({ route, aliases }: Row): string => split(route?.path ?? aliases?.[0] ?? "")[0];

/** Gives the scalings by the keys of the quantized weights. */
export function scalingsAmong(all: Row[]): Map<string, Scaling> {
  const scalings = new Map<string, Scaling>();
  if (!all.some(({ dtype }) => dtype === "int8" || dtype === "uint8")) return scalings;
  const rows = all.filter(({ route, parts }) => route && !parts);
  const scopes = new Set(rows.map(scopeOf));
  const layers = [
    ...layersOfCheckpoint(rows.filter(({ route }) => route?.loader)),
    ...layersOfExport(rows.filter(({ route }) => !route?.loader)),
  ];
  for (const weights of layers) {
    // Of two weights with one name, the later belongs to a layer of another kind that follows.
    const layer = new Map(weights.toReversed().map((row) => [leafOf(row), row]));
    for (const [leaf, row] of layer) {
      const sibling = scopeOf(row).replace(PROJECTION, "attention_output/");
      const keepsAxes = PROJECTION.test(scopeOf(row)) && scopes.has(sibling);
      const scaling = scalingOf(leaf, layer, { keepsAxes });
      if (scaling) scalings.set(row.name, scaling);
    }
  }
  return scalings;
}
