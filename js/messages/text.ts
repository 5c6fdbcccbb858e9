// Protobuf's text format, as people paste it.
import type { DescMessage, MessageShape } from "@bufbuild/protobuf";
import { fromText, type TextReadOptions, toText } from "@bufbuild/protobuf/txtpb";
import { MAX_DEPTH } from "../base/check.js";
import { checkOptions } from "../base/options.js";
import type { Bytes } from "../base/types.js";
import { checkSchema, invalid } from "./errors.js";
import { readPasted } from "./pasted.js";
import { prepare, restoreContents } from "./prepare.js";

/** The fields that a message is copied along with, out of a graph, a response or a signature. */
const WRAPPERS: Record<string, string[] | undefined> = {
  "tensorflow.TensorProto": ["tensor", "value", "attr", "inputs", "outputs", "defaults"],
  "tensorflow.TensorInfo": ["tensor_info", "value", "inputs", "outputs"],
  "tensorflow.TensorShapeProto": ["tensor_shape", "shape"],
  "tensorflow.TensorSliceProto": ["slice", "slices"],
};

/** Whether a text that starts with this field may be a message that was copied with what is around it. */
export const isWrapper = (field: string): boolean =>
  field === "key" || Object.values(WRAPPERS).some((names) => names?.includes(field));

const OPENING = /^\s*(?:key\s*:\s*(?:"[^"\n]*"|'[^'\n]*')[\s,;]*)?(\w+)\s*(?::\s*)?([{<])/;
/** Finding a fault's line takes several more parses. */
const MAX_LOCATED_LENGTH = 1 << 20;

function unwrap(text: string, names: string[] = [], depth = 0): string {
  const [opening = "", name = "", bracket] = OPENING.exec(text) ?? [];
  if (!names.includes(name) || depth > names.length) return text;
  const body = text.trimEnd().replace(/[,;]$/, "").trimEnd();
  if (!body.endsWith(bracket === "{" ? "}" : ">")) return text;
  return unwrap(opening.replace(/[^\n]/g, "") + body.slice(opening.length, -1), names, depth + 1);
}

/** Protobuf-ES gives no position, so this finds the fewest lines that fail in the same way. */
function faultyLine(text: string, fault: Error, parse: (text: string) => unknown): number {
  const failsAlike = (other: string): boolean => {
    try {
      parse(other);
      return false;
    } catch (error) {
      return (error as Error).message === fault.message;
    }
  };
  const lines = text.split("\n");
  let [good, bad] = [0, lines.length];
  // A text that only ends too soon fails otherwise when something follows it.
  if (!failsAlike(`${text}\n@`)) return bad;
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    if (failsAlike(`${lines.slice(0, middle).join("\n")}\n`)) bad = middle;
    else good = middle;
  }
  return bad;
}

/** Parses text format, but for some fields. */
export function parseTextWithout<Schema extends DescMessage>(
  unread: string[],
  schema: Schema,
  input: string | Bytes,
  options?: Pick<TextReadOptions, "registry">,
): MessageShape<Schema> {
  const prepared = prepare(readPasted(input), unread);
  const text = unwrap(prepared.text, WRAPPERS[schema.typeName]);
  // Protobuf-ES counts the outermost message too.
  const parse = (part: string): MessageShape<Schema> =>
    fromText(schema, part, { ...options, recursionLimit: MAX_DEPTH + 1 });
  try {
    const message = parse(text);
    restoreContents(message, prepared.contents);
    return message;
  } catch (cause) {
    const where =
      text.length > MAX_LOCATED_LENGTH ? "" : `, line ${faultyLine(text, cause as Error, parse)}`;
    throw invalid(`invalid ${schema.name} text${where}`, cause);
  }
}

/** Parses text format. Every failure is a TensorProtoError. */
export function parseText<Schema extends DescMessage>(
  schema: Schema,
  input: string | Bytes,
  options?: Pick<TextReadOptions, "registry">,
): MessageShape<Schema> {
  checkSchema(schema);
  checkOptions(options, { registry: true });
  return parseTextWithout([], schema, input, options);
}

/** Writes text format, one field on each line. */
export function printText<Schema extends DescMessage>(
  schema: Schema,
  message: MessageShape<Schema>,
): string {
  checkSchema(schema);
  try {
    return toText(schema, message);
  } catch (cause) {
    throw invalid(`cannot write ${schema.name} as text`, cause);
  }
}
