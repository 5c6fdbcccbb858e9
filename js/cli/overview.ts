// What a file holds besides tensors: signatures, a model spec, a bare TensorInfo or slice.
import type { MetaGraph, TensorFile } from "../files/index.js";
import { formatSlice, type TensorInfo } from "../index.js";
import { oneLine } from "./terminal.js";
import { shapeText } from "./words.js";

function infoText({ dtype, shape, encoding }: TensorInfo): string {
  if (encoding.kind === "composite") {
    const kind = encoding.typeSpec?.className || encoding.typeSpec?.class;
    return `composite ${kind ?? ""} of ${encoding.components.map(infoText).join(", ")}`;
  }
  const type = `${dtype ?? "no dtype"} ${shapeText(shape)}`;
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

export function overviewLines({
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
    ...metaGraphs.flatMap(metaGraphLines),
    ...(tensorInfo ? [`TensorInfo: ${infoText(tensorInfo)}`] : []),
    ...(tensorSlice ? [`slice: ${formatSlice(tensorSlice)}`] : []),
  ].map(oneLine);
}

export function overviewJson(file: TensorFile): object {
  const { format, syntax, compression, modelSpec, metaGraphs, tensorInfo, tensorSlice } = file;
  return { format, syntax, compression, modelSpec, metaGraphs, tensorInfo, tensorSlice };
}
