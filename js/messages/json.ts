// proto3 JSON, without the losses of JSON.parse and JSON.stringify.
import {
  type DescMessage,
  fromJson,
  fromJsonString,
  type JsonValue,
  type MessageShape,
  toJson,
} from "@bufbuild/protobuf";
import { isBytes, MAX_DEPTH } from "../base/check.js";
import { checkOptions } from "../base/options.js";
import type { Bytes } from "../base/types.js";
import { checkSchema, invalid } from "./errors.js";
import { checkJsonLimits } from "./limits.js";
import { readPasted } from "./pasted.js";
import { toProtoJson } from "./plain.js";

// Protobuf-ES counts the outermost message too.
const READ_OPTIONS = { recursionLimit: MAX_DEPTH + 1 };

/** Text that may hold an integer above 2^53. */
const LONG_INTEGER = /[^.\d]\d{16}/;
/** An escape, a quote, or such an integer. */
const MARKS = /\\.|"|(?<=[\s:,[])-?[1-9]\d{15,}(?=[\s,\]}])/g;

/** JSON.parse would round these. proto3 JSON takes any number as a string as well. */
function quoteLongIntegers(text: string): string {
  if (!LONG_INTEGER.test(text)) return text;
  let isInString = false;
  return text.replace(MARKS, (mark) => {
    if (mark === '"') isInString = !isInString;
    return isInString || mark === '"' ? mark : `"${mark}"`;
  });
}

/** Reads parsed JSON, or an object of another protobuf library. */
export function parseObject<Schema extends DescMessage>(
  schema: Schema,
  value: unknown,
): MessageShape<Schema> {
  try {
    return fromJson(schema, toProtoJson(schema, value) as JsonValue, READ_OPTIONS);
  } catch (cause) {
    throw invalid(`invalid ${schema.name}`, cause);
  }
}

/** Reads proto3 JSON, as text or already parsed. Every failure is a TensorProtoError. */
export function parseJson<Schema extends DescMessage>(
  schema: Schema,
  json: string | Bytes | object | JsonValue,
): MessageShape<Schema> {
  checkSchema(schema);
  if (typeof json !== "string" && !isBytes(json)) return parseObject(schema, json);
  const pasted = readPasted(json);
  checkJsonLimits(pasted);
  // Indentation copied from a web page may be made of no-break spaces.
  const text = quoteLongIntegers(pasted.replace(/(^|\n)[^\S\n]+/g, "$1"));
  try {
    // Only the reader of text sees a repeated key, and only toProtoJson a rounded number.
    const message = fromJsonString(schema, text, READ_OPTIONS);
    toProtoJson(schema, JSON.parse(text));
    return message;
  } catch (cause) {
    throw invalid(`invalid ${schema.name} JSON`, cause);
  }
}

/** JSON.stringify writes the number -0 as 0. */
function spellNegativeZeros(json: JsonValue): JsonValue {
  if (typeof json !== "object" || json === null) return Object.is(json, -0) ? "-0" : json;
  if (Array.isArray(json)) return json.map(spellNegativeZeros);
  return Object.fromEntries(
    Object.entries(json).map(([key, item]) => [key, spellNegativeZeros(item)]),
  );
}

/** The proto3 JSON of a message, as a value that JSON.stringify writes without loss. */
export function printJson<Schema extends DescMessage>(
  schema: Schema,
  message: MessageShape<Schema>,
  options?: { useProtoFieldName?: boolean; enumAsInteger?: boolean; alwaysEmitImplicit?: boolean },
): JsonValue {
  checkSchema(schema);
  checkOptions(options, { useProtoFieldName: true, enumAsInteger: true, alwaysEmitImplicit: true });
  try {
    return spellNegativeZeros(toJson(schema, message, options));
  } catch (cause) {
    throw invalid(`cannot write ${schema.name} as JSON`, cause);
  }
}
