// What a file holds besides tensors: signatures, a model spec, a bare TensorInfo or slice.
import type {
  FileSummary,
  MetaGraph,
  Quantization,
  SignatureTensor,
  TensorFile,
} from "../entry/files.js";
import { NOT_OPENED } from "../files/open.js";
import { formatSlice, type TensorInfo } from "../entry/index.js";
import { oneLine, rounded, shapeText } from "../present/words.js";

function scalesText({ scales, zeroPoints, axis }: Quantization): string {
  if (scales.length > 1) return `${scales.length} scales along axis ${axis}`;
  return `scale ${rounded(scales[0] as number)}, zero point ${zeroPoints[0]}`;
}

function infoText({ dtype, shape, encoding, quantization }: SignatureTensor): string {
  if (encoding.kind === "composite") {
    const kind = encoding.typeSpec?.className || encoding.typeSpec?.class;
    return `composite ${kind ?? ""} of ${encoding.components.map(infoText).join(", ")}`;
  }
  const type = `${dtype ?? "no dtype"} ${shapeText(shape)}${quantization ? `, ${scalesText(quantization)}` : ""}`;
  return encoding.kind === "sparse"
    ? `sparse ${type} (${encoding.valuesName})`
    : `${type} (${encoding.name})`;
}

function metaGraphLines(
  { tags, tensorflowVersion, signatures }: MetaGraph,
  index: number,
): string[] {
  const version = tensorflowVersion && `, TensorFlow ${tensorflowVersion}`;
  const infoLines = (role: string, infos: Record<string, TensorInfo>): string[] =>
    Object.entries(infos).map(([name, info]) => `    ${role} ${name}: ${infoText(info)}`);
  return [
    `meta-graph ${index}: tags [${tags.join(", ")}]${version}`,
    ...Object.entries(signatures).flatMap(([name, { methodName, inputs, outputs }]) => [
      `  signature ${name}${methodName && ` (${methodName})`}`,
      ...infoLines("input ", inputs),
      ...infoLines("output", outputs),
    ]),
  ];
}

/** A value may be a whole vocabulary, so only `--json` gives more than this much of it. */
const MAX_VALUE_LENGTH = 60;

function metadataLine([key, value]: [string, string]): string {
  const shown = value.length > MAX_VALUE_LENGTH ? `${value.slice(0, MAX_VALUE_LENGTH)}...` : value;
  return `metadata ${key}: ${shown}`;
}

export function overviewLines({
  metadata,
  modelSpec,
  metaGraphs,
  tensorInfo,
  tensorSlice,
}: TensorFile): string[] {
  const { name, version, versionLabel, signature } = modelSpec ?? {};
  const spec = Object.entries({ model: name, version, label: versionLabel, signature })
    .filter(([, value]) => value !== undefined && value !== "")
    .map((pair) => pair.join(" "));
  return [
    ...(spec.length > 0 ? [spec.join(", ")] : []),
    ...Object.entries(metadata).map(metadataLine),
    ...metaGraphs.flatMap(metaGraphLines),
    ...(tensorInfo ? [`TensorInfo: ${infoText(tensorInfo)}`] : []),
    ...(tensorSlice ? [`slice: ${formatSlice(tensorSlice)}`] : []),
  ].map(oneLine);
}

export function overviewJson(file: TensorFile): object {
  const { format, syntax, compression, modelSpec, metaGraphs, tensorInfo, tensorSlice } = file;
  const warnings = file.warnings.length > 0 ? file.warnings : undefined;
  const metadata = Object.keys(file.metadata).length > 0 ? file.metadata : undefined;
  return {
    format,
    syntax,
    compression,
    metadata,
    modelSpec,
    metaGraphs,
    tensorInfo,
    tensorSlice,
    warnings,
  };
}

/** Of a folder's other files, this many are named. */
const MAX_SKIPPED_NAMED = 5;

/** The overview has all there is of these. */
const SHOWN_WHOLE = ["model spec", "TensorInfo", "slice"];

export function summaryLines(summary: FileSummary | undefined): string[] {
  const { unlisted = [], skipped = [] } = summary ?? {};
  const held = unlisted
    .filter(({ what }) => !SHOWN_WHOLE.includes(what))
    .map(({ what, count }) => `${what}: ${count}`);
  const named = skipped.slice(0, MAX_SKIPPED_NAMED).map(({ file }) => file);
  const more = skipped.length > named.length ? ` and ${skipped.length - named.length} more` : "";
  const heading = skipped[0]?.reason === NOT_OPENED ? "also in the folder" : "files of other kinds";
  return [
    ...(held.length > 0 ? [`besides tensors, ${held.join(", ")}`] : []),
    ...(named.length > 0 ? [`${heading}, not read: ${named.join(", ")}${more}`] : []),
  ].map(oneLine);
}

export function summaryJson(summary: FileSummary | undefined): object {
  const { records, unlisted = [], skipped = [] } = summary ?? {};
  return {
    records,
    unlisted:
      unlisted.length > 0 ? unlisted.map(({ what, count }) => ({ what, count })) : undefined,
    skipped: skipped.length > 0 ? skipped : undefined,
  };
}
