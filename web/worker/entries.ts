// How entries are named and described.
import { cast, dtypeInfo, formatSlice, type Tensor } from "tensorproto";
import type { Entry, TensorFile } from "tensorproto/files";
import type { Buckets, Fact } from "../display/types.js";
import { rounded, visible } from "../display/words.js";

const MAX_KEY = 200;

const present = (facts: [string, string | number | null | undefined][]): Fact[] =>
  facts.flatMap(([label, value]) =>
    value === undefined || value === null || value === "" ? [] : [[label, visible(String(value))]],
  );

/** Its name in the model, or else the key that it is stored under. */
export const entryName = (entry: Entry | undefined): string | undefined =>
  entry?.aliases?.[0] ?? entry?.name;

export function titleOf(entry: Entry, fileName: string): string {
  const { record } = entry;
  return visible(entryName(entry) || (record === undefined ? fileName : `record ${record}`));
}

/** What tells an entry from others of its name. */
export function placeOf(entry: Entry): string {
  const { name, record, step, index, signature, metaGraph, source } = entry;
  const parts = [];
  if (record !== undefined && name !== "" && entry.wallTime === undefined) {
    parts.push(`record ${record}`);
  }
  if (step !== undefined) parts.push(`step ${step}`);
  if (index !== undefined) parts.push(`item ${index}`);
  if (metaGraph) parts.push(`meta graph ${metaGraph}`);
  const owner = entry.function ?? signature;
  if (owner !== undefined) parts.push(`in ${visible(owner)}`);
  if (["const", "input", "output"].includes(source)) parts.unshift(source);
  // Many variables of a model may be called just "kernel" or "Variable".
  if (entry.aliases?.[0]?.includes("/") === false) parts.push(visible(name));
  return parts.join(", ");
}

/** `toJSON` gives `null` for a time that no calendar has. */
const timeText = (seconds: number): string | undefined =>
  (new Date(seconds * 1000).toJSON() as string | null)?.replace(/T(.*)\..*/, " $1");

/** A quantized tensor is read as the values that its integers stand for. */
export const readValues = (entry: Entry): Promise<Tensor> =>
  entry.read({ dequantize: entry.quantization !== undefined });

function spanText(values: number[]): string {
  const sorted = values.toSorted((a, b) => a - b).map((value) => rounded(value));
  return sorted[0] === sorted.at(-1) ? sorted[0]! : `${sorted[0]} to ${sorted.at(-1)}`;
}

function quantizationFacts({ quantization }: Entry): Fact[] {
  if (!quantization) return [];
  const { scales, zeroPoints, axis, blocks } = quantization;
  if (blocks) return [["Quantized", `by blocks of [${blocks.shape.join(", ")}]`]];
  return [
    ["Quantized", scales.length > 1 ? `by channel, along axis ${axis}` : "as a whole"],
    ["Scale", spanText([...scales])],
    ["Zero point", spanText(Array.from(zeroPoints, Number))],
  ];
}

export function entryFacts(entry: Entry): Fact[] {
  return present([
    ...quantizationFacts(entry),
    ["Key", entry.aliases?.length ? entry.name : null],
    ["Kind", entry.source],
    ["Record", entry.record],
    ["Step", entry.step],
    ["UTC", entry.wallTime ? timeText(entry.wallTime) : null],
    ["Item", entry.index],
    ["Function", entry.function],
    ["Meta graph", entry.metaGraph],
    ["Signature", entry.signature],
    ["Plugin", entry.plugin],
  ]);
}

export function fileFacts({ compression, modelSpec, tensorSlice }: TensorFile): Fact[] {
  return present([
    ["Compression", compression],
    ["Model", modelSpec?.name],
    ["Version", modelSpec?.version ?? modelSpec?.versionLabel],
    ["Model signature", modelSpec?.signature],
    ["Slice", tensorSlice && formatSlice(tensorSlice)],
  ]);
}

export const metadataOf = ({ metadata }: TensorFile): Fact[] =>
  Object.entries(metadata).map(([key, value]) => [visible(key, MAX_KEY), visible(value)]);

export const isLoggedScalar = ({ step, shape, dtype }: Entry): boolean =>
  step !== undefined &&
  shape.every((size) => size === 1) &&
  dtype !== null &&
  dtypeInfo(dtype).isNumeric;

export const isLoggedHistogram = ({ source, plugin, shape }: Entry): boolean =>
  (source === "histo" || plugin === "histograms") && shape.length === 2 && shape[1] === 3;

/** Each row of a logged histogram is a left edge, a right edge and a count. */
export function bucketsOf(table: Tensor): Buckets {
  const { data } = cast(table, "float64");
  const column = (index: number): number[] => [...data.filter((_, at) => at % 3 === index)];
  return { lefts: column(0), rights: column(1), counts: column(2) };
}

export const isLoggedImage = ({ source, plugin }: Entry): boolean =>
  source === "image" || plugin === "images";
