// The operations of an ONNX model as parts, by which `diff` names the one that has changed.
import { fromBinary } from "@bufbuild/protobuf";
import {
  type AttributeProto,
  ModelProtoSchema,
  type NodeProto,
} from "../../../messages/generated/onnx/onnx_pb.js";
import type { FilePart } from "../../listing/types.js";

function textOf({ f, i, s, floats, ints, strings }: AttributeProto): string {
  const float = (value: number): number => Number(value.toPrecision(7));
  const text = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);
  const items = [...floats.map(float), ...ints, ...strings.map(text)];
  return items.length > 0 ? `[${items.join(", ")}]` : text(s) || String(float(f) || i);
}

function partsOf(nodes: NodeProto[]): FilePart[] {
  return nodes.flatMap(({ name, opType, input, output, attribute }) => {
    const settings = new Map(attribute.map((each) => [each.name, textOf(each)]));
    const graphs = attribute.flatMap(({ g, graphs }) => (g ? [g, ...graphs] : graphs));
    return [
      {
        name: name || (output[0] ?? ""),
        type: opType,
        settings: settings.set("inputs", input.join(", ")),
      },
      ...graphs.flatMap(({ node }) => partsOf(node)),
    ];
  });
}

export function operationsIn(model: Uint8Array): FilePart[] {
  const { graph, functions } = fromBinary(ModelProtoSchema, model);
  return [graph?.node ?? [], ...functions.map(({ node }) => node)].flatMap(partsOf);
}
