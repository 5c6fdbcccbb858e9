// A model: its inputs and outputs, its parameters without the optimizer's, and its largest weights.
import { groupBy } from "../../base/collections.js";
import type { Entry } from "../../files/listing/types.js";
import type { TensorFile } from "../../files/types.js";
import type { Weight } from "../../models/weights.js";
import { byteCount, elementCount, sizeText } from "../entries.js";
import { formatTitle } from "../formats.js";
import { endsOfKerasModel } from "../keras-ends.js";
import { infoText, scalesText, signaturesByUse } from "../signatures.js";
import { byteSize, plural, shapeText, whole } from "../words.js";
import type { Section, Synopsis } from "./types.js";

const LARGEST_WEIGHTS = 10;

const sumOf = (weights: Weight[], measure: (entry: Entry) => number | null): number =>
  weights.reduce((sum, { entry }) => sum + (measure(entry) ?? 0), 0);

/** Such as "3,538,984 parameters in 262 weights (14.2 MB)". */
export function parametersText(weights: Weight[], noun = "parameter"): string {
  const count = plural(sumOf(weights, elementCount), noun);
  return `${count} in ${plural(weights.length, "weight")} (${byteSize(sumOf(weights, byteCount))})`;
}

function dtypesText(weights: Weight[]): string {
  const counts = [...groupBy(weights, ({ entry }) => entry.dtype)]
    .map(([dtype, some]) => ({ dtype: dtype ?? "unreadable", count: sumOf(some, elementCount) }))
    .sort((a, b) => b.count - a.count);
  if (counts.length === 1) return `all ${counts[0]?.dtype}`;
  return counts.map(({ dtype, count }) => `${whole(count)} ${dtype}`).join(", ");
}

function signatureSection({ metaGraphs }: TensorFile): Section {
  const rows = metaGraphs.flatMap(({ signatures, tags }) =>
    signaturesByUse(signatures)
      .filter(([name]) => !name.startsWith("__"))
      .flatMap(([name, { inputs, outputs }]) => {
        const label = metaGraphs.length > 1 ? `${name} [${tags.join(", ")}]` : name;
        return Object.entries({ input: inputs, output: outputs })
          .flatMap(([side, infos]) =>
            Object.entries(infos).flatMap(([key, { quantization, ...info }]) => [
              [side, key, infoText(info)],
              ...(quantization ? [["", "", scalesText(quantization)]] : []),
            ]),
          )
          .map((cells, row) => [row === 0 ? label : "", ...cells]);
      }),
  );
  return { headings: ["SIGNATURE", "SIDE", "NAME", "TYPE"], rows, noun: "row" };
}

function kerasSection({ config }: TensorFile): Section {
  const rows = endsOfKerasModel(config).map(({ side, name, text }) => [side, name, text]);
  return { headings: ["SIDE", "NAME", "TYPE"], rows, noun: "row" };
}

function largestSection(weights: Weight[]): Section {
  const rows = weights
    .toSorted((a, b) => elementCount(b.entry) - elementCount(a.entry))
    .slice(0, LARGEST_WEIGHTS)
    .map(({ name, entry }) => [name, entry.dtype ?? "?", shapeText(entry.shape), sizeText(entry)]);
  const headings = ["LARGEST WEIGHTS", "DTYPE", "SHAPE", "SIZE"];
  return { headings, rows, total: weights.length, noun: "weight" };
}

/** Such as "the optimizer's state adds 30 values in 5 weights (120 B)". It is empty if there is none. */
export function optimizerText(weights: Weight[]): string {
  const state = weights.filter(({ isOptimizer }) => isOptimizer);
  return state.length > 0 ? `the optimizer's state adds ${parametersText(state, "value")}` : "";
}

export function synopsisOfModel(file: TensorFile, weights: Weight[], entries: Entry[]): Synopsis {
  const own = weights.filter(({ isOptimizer }) => !isOptimizer);
  const facts = [own.length > 0 ? `${parametersText(own)}, ${dtypesText(own)}` : "no weights"];
  if (own.length < weights.length) facts.push(optimizerText(weights));
  const packed = entries.filter(({ source }) => source === "packed_file").map(({ name }) => name);
  if (packed.length > 0) facts.push(`packed files: ${packed.join(", ")}`);
  const signatures = signatureSection(file);
  const ends = signatures.rows.length > 0 ? signatures : kerasSection(file);
  return { kind: "model", title: formatTitle(file), facts, sections: [ends, largestSection(own)] };
}
