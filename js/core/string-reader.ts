// Turns the elements of a string tensor into text, where they are UTF-8.
import { copyShort, MAX_SHORT_COPY } from "../wasm/short-copy.js";

/** Short strings are decoded this many at a time, as a call to the decoder costs more than its work. */
const BATCH = 256;
const MAX_BATCH_BYTES = 1 << 15;

const utf8 = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function textOrBytes(bytes: Uint8Array): string | Uint8Array {
  try {
    return utf8.decode(bytes);
  } catch {
    return bytes;
  }
}

/** Joins the strings with zeros. It gives undefined if one of them is not text, or has a zero itself. */
function decodeTogether(strings: Uint8Array[]): string[] | undefined {
  const size = strings.reduce((sum, { length }) => sum + length + 1, -1);
  if (strings.length < 4 || size > MAX_BATCH_BYTES) return undefined;
  const joined = new Uint8Array(size);
  const view = new DataView(joined.buffer);
  let at = 0;
  for (const string of strings) {
    if (string.length > MAX_SHORT_COPY) joined.set(string, at);
    else copyShort(string, string.length, view, at);
    at += string.length + 1;
  }
  const text = textOrBytes(joined);
  const texts = typeof text === "string" ? text.split("\0") : undefined;
  return texts?.length === strings.length ? texts : undefined;
}

/**
 * Gives a function that must be asked for each position in turn. It decodes a long string once for each
 * run of it, since a fill may repeat one millions of times.
 */
export function stringReader(strings: Uint8Array[]): (position: number) => unknown {
  let batch: string[] | undefined;
  let last: Uint8Array | undefined;
  let text: unknown;
  return (i) => {
    if (i % BATCH === 0) batch = decodeTogether(strings.slice(i, i + BATCH));
    const bytes = strings[i] as Uint8Array;
    if (bytes !== last) text = batch ? batch[i % BATCH] : textOrBytes(bytes);
    last = bytes;
    return text;
  };
}
