// Protobuf's text format, as people paste it.
import type { DescMessage, MessageShape } from "@bufbuild/protobuf";
import { fromText, type TextReadOptions, toText } from "@bufbuild/protobuf/txtpb";
import { TensorProtoError } from "../errors.js";
import { MAX_DEPTH } from "../runtime/check.js";
import type { Bytes } from "../types.js";
import { invalid } from "./errors.js";
import { readPasted } from "./pasted.js";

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
/** Protobuf-ES gathers a string's bytes in an array, and a longer one would end the process. */
const MAX_LENGTH = 100 << 20;
/** Finding a fault's line takes several more parses. */
const MAX_LOCATED_LENGTH = 1 << 20;

/**
 * Outside strings: drops comments, makes any Unicode space a plain one, and drops the sign of
 * `-nan`, which TensorFlow accepts and Protobuf-ES does not.
 */
function normalise(text: string): string {
  if (!/#|[^\S\n\t ]|-nan/i.test(text)) return text;
  const marks = /\\.|["'#\n]|[^\S\n\t ]|-(?=nan\b)/gi;
  let result = "";
  let kept = 0;
  let openQuote = "";
  for (let mark; (mark = marks.exec(text));) {
    const [found] = mark;
    if (found === openQuote || found === "\n") openQuote = "";
    else if (openQuote !== "" || found.startsWith("\\")) continue;
    else if (found === '"' || found === "'") openQuote = found;
    else {
      if (found === "#") {
        const lineEnd = text.indexOf("\n", mark.index);
        marks.lastIndex = lineEnd < 0 ? text.length : lineEnd;
      }
      result += `${text.slice(kept, mark.index)} `;
      kept = marks.lastIndex;
    }
  }
  return result + text.slice(kept);
}

function unwrap(text: string, names: string[] = [], depth = 0): string {
  const [opening = "", name = "", bracket] = OPENING.exec(text) ?? [];
  if (!names.includes(name) || depth > names.length) return text;
  const body = text.trimEnd().replace(/[,;]$/, "").trimEnd();
  if (!body.endsWith(bracket === "{" ? "}" : ">")) return text;
  return unwrap(opening.replace(/[^\n]/g, "") + body.slice(opening.length, -1), names, depth + 1);
}

/** Protobuf-ES gives no position, so this finds the fewest lines that fail in the same way. */
function faultyLine(text: string, fault: Error, parse: (text: string) => unknown): number {
  const lines = text.split("\n");
  let [good, bad] = [0, lines.length];
  while (bad - good > 1 && !fault.message.includes("end of input")) {
    const middle = (good + bad) >> 1;
    try {
      parse(`${lines.slice(0, middle).join("\n")}\n`);
      good = middle;
    } catch (error) {
      if ((error as Error).message === fault.message) bad = middle;
      else good = middle;
    }
  }
  return bad;
}

/** Parses text format. Every failure is a TensorProtoError. */
export function parseText<Schema extends DescMessage>(
  schema: Schema,
  input: string | Bytes,
  options?: Pick<TextReadOptions, "registry">,
): MessageShape<Schema> {
  const pasted = readPasted(input);
  if (pasted.length > MAX_LENGTH) {
    throw new TensorProtoError(
      "LIMIT_EXCEEDED",
      `the text has ${pasted.length} characters; the limit is ${MAX_LENGTH}. Use the binary form`,
    );
  }
  const text = unwrap(normalise(pasted), WRAPPERS[schema.typeName]);
  // Protobuf-ES counts the outermost message too.
  const parse = (part: string): MessageShape<Schema> =>
    fromText(schema, part, { ...options, recursionLimit: MAX_DEPTH + 1 });
  try {
    return parse(text);
  } catch (cause) {
    const where =
      text.length > MAX_LOCATED_LENGTH ? "" : `, line ${faultyLine(text, cause as Error, parse)}`;
    throw invalid(`invalid ${schema.name} text${where}`, cause);
  }
}

/** Writes text format, one field on each line. */
export function printText<Schema extends DescMessage>(
  schema: Schema,
  message: MessageShape<Schema>,
): string {
  try {
    return toText(schema, message);
  } catch (cause) {
    throw invalid(`cannot write ${schema.name} as text`, cause);
  }
}
