// What text may hold. Protobuf-ES takes a hundred bytes of heap for a message and tens for a value,
// and V8 ends the process when it has no more, so these are counted before anything is parsed.
import { TensorProtoError } from "../base/errors.js";

export const MAX_MESSAGES = 2 ** 22;
export const MAX_VALUES = 2 ** 25;

export function checkCount(count: number, limit: number, what: string): void {
  if (count <= limit) return;
  throw new TensorProtoError(
    "LIMIT_EXCEEDED",
    `the text has more than the limit of ${limit} ${what}. Use the binary form`,
  );
}

/** It stops past `limit`. */
function occurrences(text: string, character: string, limit: number): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0 && count <= limit; count++) {
    at = text.indexOf(character, at + 1);
  }
  return count;
}

/** Bytes are base64 in JSON, so few of these marks lie in strings. */
export function checkJsonLimits(text: string): void {
  const nested = occurrences(text, "{", MAX_MESSAGES) + occurrences(text, "[", MAX_MESSAGES);
  checkCount(nested, MAX_MESSAGES, "objects and arrays");
  checkCount(occurrences(text, ",", MAX_VALUES), MAX_VALUES, "values");
}
