// Takes the elements out of a TensorProto's JSON. The C++ reads them faster than JSON.parse and
// Protobuf-ES, which are left with the rest. Each function gives undefined for anything unusual.
import { rest } from "../wasm/rest-module.js";
import { type TensorProto, TensorProtoSchema } from "./generated/tensorflow/tensor_pb.js";
import { headOf } from "./head.js";
import { parseJson } from "./json.js";
import { MAX_VALUES } from "./limits.js";
import { type Lifted, NUMBER_LISTS } from "./lists.js";

/** Inside a string the closing quote would have a backslash, so a match is always a key. */
const LIST_START = /"([a-z\d]+(?:Val|_val))"\s*:\s*(?=\[\s*[-"\d])/;

const CONTENT_START = /"tensor(?:Content|_content)"\s*:\s*"/;
/** Fewer characters than this are not worth a call to the module. */
const MIN_LENGTH = 64;

/** The message, if it has a long tensor_content. */
export function parseWithContent(text: string): TensorProto | undefined {
  const found = CONTENT_START.exec(text);
  if (!found) return undefined;
  const start = found.index + found[0].length;
  const end = text.indexOf('"', start);
  if (end - start < MIN_LENGTH) return undefined;
  const digits = new TextEncoder().encode(text.slice(start, end));
  const tensorContent = rest.call((wasm) => wasm.readBase64(digits));
  if (!tensorContent) return undefined;
  // The one byte that stays shows that the content was this message's, and not a nested tensor's.
  const message = parseJson(TensorProtoSchema, `${text.slice(0, start)}AA==${text.slice(end)}`);
  const isOwn = message.tensorContent.length === 1 && message.variantVal.length === 0;
  return isOwn ? { ...message, tensorContent } : undefined;
}

export function liftList(text: string): Lifted | undefined {
  const found = LIST_START.exec(text);
  const field = NUMBER_LISTS.find(({ name, jsonName }) =>
    [name, jsonName].includes(found?.[1] ?? ""),
  );
  if (!found || !field) return undefined;
  const start = found.index + found[0].length;
  const end = text.indexOf("]", start) + 1;
  if (end - start < MIN_LENGTH) return undefined;
  const bytes = new TextEncoder().encode(text.slice(start, end));
  const values = rest.call((wasm) => wasm.readNumbers(bytes));
  if (!values || values.length > MAX_VALUES) return undefined;
  // The one value that stays shows that the list was this message's, and not a nested tensor's.
  const readHead = () => {
    const message = parseJson(TensorProtoSchema, `${text.slice(0, start)}[0]${text.slice(end)}`);
    const isOwn = message[field.localName as "floatVal"].length > 0;
    return isOwn ? headOf(message, field.localName) : undefined;
  };
  return { field, values, readHead };
}
