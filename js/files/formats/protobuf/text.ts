// Text format and JSON, which are turned into the binary form and then read like any other file.
import { type DescMessage, toBinary } from "@bufbuild/protobuf";
import { TensorProtoError } from "../../../errors.js";
import { invalid } from "../../../messages/errors.js";
import {
  GraphDefSchema,
  MetaGraphDefSchema,
  SavedModelSchema,
} from "../../../messages/generated/tensorflow/graph_pb.js";
import {
  PredictRequestSchema,
  PredictResponseSchema,
} from "../../../messages/generated/tensorflow/serving/predict_pb.js";
import { TensorInfoSchema } from "../../../messages/generated/tensorflow/tensor_info_pb.js";
import { TensorProtoSchema } from "../../../messages/generated/tensorflow/tensor_pb.js";
import { TensorSliceProtoSchema } from "../../../messages/generated/tensorflow/tensor_slice_pb.js";
import { parseJson } from "../../../messages/json.js";
import { readPasted } from "../../../messages/pasted.js";
import { parseText } from "../../../messages/text.js";
import type { Data } from "../../io/data.js";
import type { Contents } from "../../file.js";
import { readHead, unknownFormat } from "../../identify.js";
import { type MessageFormat, openMessage } from "./message.js";

/** The longest string that V8 can make, rounded down. */
const MAX_TEXT_BYTES = 500 << 20;

/** Of two that could have a field, the earlier one is tried first. */
const SCHEMAS = new Map<MessageFormat, DescMessage>([
  ["tensor", TensorProtoSchema],
  ["tensor-info", TensorInfoSchema],
  ["tensor-slice", TensorSliceProtoSchema],
  ["predict-request", PredictRequestSchema],
  ["predict-response", PredictResponseSchema],
  ["graph", GraphDefSchema],
  ["meta-graph", MetaGraphDefSchema],
  ["saved-model", SavedModelSchema],
]);

/** After any comments and a Markdown fence: a JSON object's first key, or a field's name. */
const FIRST_FIELD = /^(?:\s|#.*(?!.)|```[\w-]*(?![\w-]))*(?:\{\s*"(\w+)"|(\w+)\s*[:{<[])/;

function candidatesFor(field: string): MessageFormat[] {
  const owners = [...SCHEMAS]
    .filter(
      ([, { fields, proto }]) =>
        fields.some(({ name, jsonName }) => field === name || field === jsonName) ||
        proto.reservedName.includes(field),
    )
    .map(([format]) => format);
  // A tensor or a TensorInfo is often copied along with the field around it.
  return [...new Set([...owners, "tensor", "tensor-info"] as const)];
}

function serialize(text: string, format: MessageFormat, isJson: boolean): Uint8Array {
  const schema = SCHEMAS.get(format);
  if (!schema || (isJson && /graph|model/.test(format))) {
    throw new TensorProtoError(
      "UNSUPPORTED",
      `expected a binary ${format} file${schema ? " or one in text format" : ""}, found ${isJson ? "JSON" : "text"}`,
    );
  }
  const message = isJson ? parseJson(schema, text) : parseText(schema, text);
  try {
    return toBinary(schema, message);
  } catch (cause) {
    throw invalid(`invalid ${schema.name}`, cause);
  }
}

export async function openText(data: Data, format?: MessageFormat): Promise<Contents> {
  const head = await readHead(data);
  const [match, key, name] = FIRST_FIELD.exec(new TextDecoder().decode(head)) ?? [];
  if (match === undefined && format === undefined) {
    if (head.length === data.size) readPasted(head); // It names a wrong encoding.
    throw unknownFormat("text that is neither protobuf text format nor a JSON message");
  }
  if (data.size > MAX_TEXT_BYTES) {
    throw new TensorProtoError(
      "LIMIT_EXCEEDED",
      `the text has ${data.size} bytes; the limit is ${MAX_TEXT_BYTES}. Save it in binary form`,
    );
  }
  const text = readPasted(await data.read(0, data.size));
  const isJson = text.trimStart().startsWith("{");
  const faults: unknown[] = [];
  for (const candidate of format ? [format] : candidatesFor(key ?? name ?? "")) {
    let bytes: Uint8Array;
    try {
      bytes = serialize(text, candidate, isJson);
    } catch (fault) {
      faults.push(fault);
      continue;
    }
    const message = openMessage(data.session, bytes, candidate, { base: null });
    return { ...message, syntax: isJson ? "json" : "text" };
  }
  throw faults[0];
}
