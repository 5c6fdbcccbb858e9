// Takes a long list of numbers out of a TensorProto's JSON. The C++ reads it faster than JSON.parse.
import { rest } from "../wasm/rest-module.js";
import { TensorProtoSchema } from "./generated/tensorflow/tensor_pb.js";
import { parseJson } from "./json.js";
import { MAX_VALUES } from "./limits.js";
import { type Lifted, MIN_LIST_LENGTH, NUMBER_LISTS } from "./lists.js";

/** Inside a string the closing quote would have a backslash, so a match is always a key. */
const LIST_START = /"([a-z\d]+(?:Val|_val))"\s*:\s*(?=\[\s*[-"\d])/;

export function liftFromJson(text: string): Lifted | undefined {
  const found = LIST_START.exec(text);
  const field = NUMBER_LISTS.find(({ name, jsonName }) =>
    [name, jsonName].includes(found?.[1] ?? ""),
  );
  if (!found || !field) return undefined;
  const start = found.index + found[0].length;
  const end = text.indexOf("]", start) + 1;
  if (end - start < 2 * MIN_LIST_LENGTH) return undefined;
  const bytes = new TextEncoder().encode(text.slice(start, end));
  const values = rest.call((wasm) => wasm.readNumbers(bytes));
  if (!values || values.length > MAX_VALUES) return undefined;
  // The one value that stays shows that the list was this message's, and not a nested tensor's.
  const parseRest = () => {
    const message = parseJson(TensorProtoSchema, `${text.slice(0, start)}[0]${text.slice(end)}`);
    const list = message[field.localName as "floatVal"];
    if (list.pop() === undefined) throw new RangeError("the list is not this message's");
    return message;
  };
  return { field, values, parseRest };
}
