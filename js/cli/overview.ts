// What a file holds besides tensors: signatures, a model spec, a bare TensorInfo or slice.
import type { FileFacts, FileSummary, MetaGraph, TensorFile } from "../entry/files.js";
import { NOT_OPENED } from "../files/open.js";
import { formatSlice, type TensorInfo } from "../entry/index.js";
import { oneLine } from "../present/words.js";
import { fullInfoText, signaturesByUse } from "../present/signatures.js";

function metaGraphLines(
  { tags, tensorflowVersion, signatures }: MetaGraph,
  index: number,
): string[] {
  const version = tensorflowVersion && `, TensorFlow ${tensorflowVersion}`;
  const infoLines = (role: string, infos: Record<string, TensorInfo>): string[] =>
    Object.entries(infos).map(([name, info]) => `    ${role} ${name}: ${fullInfoText(info)}`);
  return [
    `meta-graph ${index}: tags [${tags.join(", ")}]${version}`,
    ...signaturesByUse(signatures).flatMap(([name, { methodName, inputs, outputs }]) => [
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

/** What a file states about itself, but for its signatures. */
export function noteLines({ metadata, modelSpec, tensorInfo, tensorSlice }: FileFacts): string[] {
  const { name, version, versionLabel, signature } = modelSpec ?? {};
  const spec = Object.entries({ model: name, version, label: versionLabel, signature })
    .filter(([, value]) => value !== undefined && value !== "")
    .map((pair) => pair.join(" "));
  return [
    ...(spec.length > 0 ? [spec.join(", ")] : []),
    ...Object.entries(metadata).map(metadataLine),
    ...(tensorInfo ? [`TensorInfo: ${fullInfoText(tensorInfo)}`] : []),
    ...(tensorSlice ? [`slice: ${formatSlice(tensorSlice)}`] : []),
  ].map(oneLine);
}

export const overviewLines = (file: TensorFile): string[] => [
  ...noteLines(file),
  ...file.metaGraphs.flatMap(metaGraphLines).map(oneLine),
];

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
