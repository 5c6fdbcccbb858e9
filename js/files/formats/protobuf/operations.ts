// The operations of a graph as parts, by which `diff` names the one that has changed. Only a
// difference in their checksum loads this module and its schemas.
import { fromBinary } from "@bufbuild/protobuf";
import {
  type AttrValue,
  type GraphDef,
  GraphDefSchema,
  MetaGraphDefSchema,
  type NodeDef,
  SavedModelSchema,
} from "../../../messages/generated/tensorflow/graph_pb.js";
import { DTYPE_LIST } from "../../../base/arrays.js";
import type { FilePart } from "../../listing/types.js";

/** As in src/formats/graph/operations.cc, these differ from one trace to the next. */
const ACCIDENTAL = /^_|_name$|^config_proto$/;
const SAVING = /^__inference__traced_/;

const withoutCounter = (name: string): string => name.replace(/\d+$/, "");

function textOf(value: unknown, kind: string | undefined): string {
  if (value instanceof Uint8Array) return new TextDecoder().decode(value);
  if (kind === "type") return DTYPE_LIST[Number(value) - 1]?.name ?? String(value);
  if (kind === "func") return withoutCounter((value as { name: string }).name);
  if (kind === "shape")
    return `[${(value as { dim: { size: bigint }[] }).dim.map(({ size }) => size).join(", ")}]`;
  if (kind === "f") return String(Number((value as number).toPrecision(7)));
  if (kind !== "list") return kind === "tensor" ? "a tensor" : String(value);
  const lists = Object.entries(value as object).filter(([, items]) => Array.isArray(items));
  return `[${lists.flatMap(([of, items]) => (items as unknown[]).map((item) => textOf(item, of))).join(", ")}]`;
}

function partOf({ name, op, input, device, attr }: NodeDef, scope: string): FilePart {
  const attributes = Object.entries(attr)
    .filter(([key]) => !ACCIDENTAL.test(key))
    .map(
      ([key, { value }]: [string, AttrValue]) => [key, textOf(value.value, value.case)] as const,
    );
  const settings = new Map([...attributes, ["inputs", input.join(", ")], ["device", device]]);
  return { name, key: `${scope} ${name}`, type: op, settings };
}

function partsOf({ node, library }: GraphDef): FilePart[] {
  const functions = (library?.function ?? []).map(({ signature, nodeDef }) => ({
    scope: withoutCounter(signature?.name ?? ""),
    nodes: nodeDef,
  }));
  // In a TF2 SavedModel the main graph only binds variables to the functions.
  const main = functions.some(({ scope }) => SAVING.test(scope))
    ? []
    : [{ scope: "", nodes: node }];
  return [...main, ...functions]
    .filter(({ scope }) => !SAVING.test(scope))
    .flatMap(({ scope, nodes }) =>
      nodes.filter(({ op }) => op !== "Const").map((each) => partOf(each, scope)),
    );
}

export function operationsIn(bytes: Uint8Array, format: string): FilePart[] {
  if (format === "graph") return partsOf(fromBinary(GraphDefSchema, bytes));
  const metaGraphs =
    format === "saved-model"
      ? fromBinary(SavedModelSchema, bytes).metaGraphs
      : [fromBinary(MetaGraphDefSchema, bytes)];
  return metaGraphs.flatMap(({ graphDef }) => (graphDef ? partsOf(graphDef) : []));
}
