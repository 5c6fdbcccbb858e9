// Text format and JSON, which are turned into the binary form and then read like any other file.
import { type DescMessage, type Message as ProtoMessage, toBinary } from "@bufbuild/protobuf";
import type { MessageKind } from "../../../generated/formats/protobuf/messages.js";
import { invalid } from "../../../messages/errors.js";
import {
  ExampleSchema,
  SequenceExampleSchema,
} from "../../../messages/generated/tensorflow/example_pb.js";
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
import { isWrapper, parseText, parseTextWithout } from "../../../messages/text.js";
import { quote, TensorProtoError } from "../../../base/errors.js";
import type { Warn } from "../../../base/warnings.js";
import { notOurs, readHead, unknownFormat } from "../../listing/probe.js";
import type { Data } from "../../../io/data.js";
import { type Message, openMessage } from "./message.js";

/** The longest string that V8 can make, rounded down. */
const MAX_TEXT_BYTES = 500 << 20;

/** Of two that could have a field, the earlier one is tried first. */
const SCHEMAS = new Map<MessageKind, DescMessage>([
  ["tensor", TensorProtoSchema],
  ["tensor-info", TensorInfoSchema],
  ["tensor-slice", TensorSliceProtoSchema],
  ["predict-request", PredictRequestSchema],
  ["predict-response", PredictResponseSchema],
  ["example", ExampleSchema],
  ["sequence-example", SequenceExampleSchema],
  ["graph", GraphDefSchema],
  ["meta-graph", MetaGraphDefSchema],
  ["saved-model", SavedModelSchema],
]);

/** After any comments and a Markdown fence: a JSON object's first key, or a field's name. */
const FIRST_FIELD = /^(?:\s|#.*(?!.)|```[\w-]*(?![\w-]))*(?:\{\s*"([^"\n]{1,100})"|(\w+)\s*[:{<[])/;

const REST_BODY = "a body of TF Serving's REST API, whose arrays state no dtypes";

/** Texts that lie beside models and hold no tensors that we could type, by their first field. */
const OTHER_TEXTS = new Map([
  ["item", "an object-detection label map, which holds only names and ids"],
  ["model", "a pipeline's configuration"],
  ["model_config_list", "a model server's configuration"],
  ["model_checkpoint_path", "a note of the latest checkpoint: open its folder"],
  ["instances", REST_BODY],
  ["predictions", REST_BODY],
  ["signature_name", REST_BODY],
]);

/** A text that starts with one of these and then does not parse is more likely another's than broken. */
const COMMON_FIELDS = ["name", "version", "key", "value"];

function candidatesFor(field: string): MessageKind[] {
  const owners = [...SCHEMAS]
    .filter(
      ([, { fields, proto }]) =>
        fields.some(({ name, jsonName }) => field === name || field === jsonName) ||
        proto.reservedName.includes(field),
    )
    .map(([format]) => format);
  if (owners.length === 0 && !isWrapper(field)) {
    throw notOurs(
      OTHER_TEXTS.get(field) ?? `text of some other kind, which starts with ${quote(field)}`,
    );
  }
  // A tensor or a TensorInfo is often copied along with the field around it.
  return [...new Set([...owners, "tensor", "tensor-info"] as const)];
}

/** These parts of a model hold no tensors, and may have fields that are newer than our schema. */
const DISPENSABLE = [
  ...["object_graph_def", "saver_def", "collection_def", "asset_file_def", "any_info"],
  ...["debug_info", "experimental_debug_info", "experimental_type"],
];

const isModel = (format: MessageKind): boolean => /graph|model/.test(format);

function parseModel(schema: DescMessage, text: string, warn: Warn): ProtoMessage {
  try {
    return parseText(schema, text);
  } catch (fault) {
    if (!(fault instanceof TensorProtoError) || fault.code !== "MALFORMED") throw fault;
    const message = parseTextWithout(DISPENSABLE, schema, text);
    warn({
      code: "LEFT_OUT",
      message: `the model's object graph, collections and notes are not read: ${fault.message}`,
    });
    return message;
  }
}

function serialize(text: string, format: MessageKind, isJson: boolean, warn: Warn): Uint8Array {
  const schema = SCHEMAS.get(format);
  if (!schema || (isJson && isModel(format))) {
    throw new TensorProtoError(
      "UNSUPPORTED",
      `expected a binary ${format} file${schema ? " or one in text format" : ""}, found ${isJson ? "JSON" : "text"}`,
    );
  }
  const parse = isJson ? parseJson : parseText;
  const message = isModel(format) ? parseModel(schema, text, warn) : parse(schema, text);
  try {
    return toBinary(schema, message);
  } catch (cause) {
    throw invalid(`invalid ${schema.name}`, cause);
  }
}

function decodeText(bytes: Uint8Array): string {
  try {
    return readPasted(bytes);
  } catch (error) {
    if (!(error instanceof TensorProtoError) || error.code !== "WRONG_FORMAT") throw error;
    // The advice for those who call a parser themselves is of no use to one who opens a file.
    throw new TensorProtoError(
      error.code,
      "expected UTF-8 text, found other bytes; save the file as UTF-8",
    );
  }
}

export async function openText(
  data: Data,
  format: MessageKind | undefined,
  warn: Warn,
): Promise<Message> {
  const head = await readHead(data);
  const start = new TextDecoder().decode(head);
  const [match, key, name] = FIRST_FIELD.exec(start) ?? [];
  if (match === undefined && format === undefined) {
    if (head.length === data.size) decodeText(head); // It names a wrong encoding.
    throw unknownFormat("text that is neither protobuf text format nor a JSON message");
  }
  const candidates = format ? [format] : candidatesFor(key ?? name ?? "");
  // REST has these keys too, but arrays under them where a message has tensors.
  const isRest = /^(in|out)puts$/.test(key ?? "") && !start.includes('"dtype"');
  if (data.size > MAX_TEXT_BYTES) {
    throw new TensorProtoError(
      "LIMIT_EXCEEDED",
      `the text has ${data.size} bytes; the limit is ${MAX_TEXT_BYTES}. Save it in binary form`,
    );
  }
  const text = decodeText(await data.read(0, data.size));
  const isJson = text.trimStart().startsWith("{");
  const faults: TensorProtoError[] = [];
  for (const candidate of candidates) {
    let bytes: Uint8Array;
    try {
      bytes = serialize(text, candidate, isJson, warn);
    } catch (fault) {
      if (!(fault instanceof TensorProtoError) || fault.code === "LIMIT_EXCEEDED") throw fault;
      faults.push(fault);
      continue;
    }
    const message = openMessage(data.session, bytes, candidate, { base: null });
    return { ...message, syntax: isJson ? "json" : "text" };
  }
  const fault = faults[0] as TensorProtoError;
  if (format !== undefined) throw fault;
  if (isRest) throw notOurs(REST_BODY);
  const isCommon = COMMON_FIELDS.includes(key ?? name ?? "");
  throw isCommon ? notOurs(`text of some other kind (${fault.message})`) : fault;
}
