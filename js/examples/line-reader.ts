// The way back from json.ts, which also takes plain values.
import { base64Decode } from "@bufbuild/protobuf/wire";
import { checkObject } from "../runtime/check.js";
import { escapeControls, quote, TensorProtoError, unexpected } from "../runtime/errors.js";
import { encodeRecord } from "./encode.js";
import { inFeature } from "./features.js";
import { USUAL_NAN } from "./json.js";
import type { FeatureTensor } from "./types.js";

type Kind = FeatureTensor["dtype"];

/** A number that JSON.parse would spoil or refuse: a long integer, a whole float, or Python's NaN. */
interface Spelled {
  "@number": string;
}

const MAY_BE_SPELLED = /\d{16}|\.0+\b|\d[eE]|NaN|Infinity/;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?(?:\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|Infinity)|NaN/g;

function parseLine(line: string): unknown {
  const keep = (token: string): string =>
    token.startsWith('"') || !MAY_BE_SPELLED.test(token) ? token : `{"@number":"${token}"}`;
  try {
    return JSON.parse(MAY_BE_SPELLED.test(line) ? line.replace(TOKEN, keep) : line);
  } catch (cause) {
    // The engine's message would count places in the rewritten line.
    const found = quote(line.length > 40 ? `${line.slice(0, 40)}...` : line);
    throw new TensorProtoError(
      "MALFORMED",
      `expected one JSON object on each line, found ${found}, which is not valid JSON`,
      { cause },
    );
  }
}

/** The text of a number, which is in quotes where JSON has no way to write it. */
const spellingOf = (item: unknown): string | undefined =>
  typeof item === "number" || typeof item === "string"
    ? String(item)
    : (item as Partial<Spelled> | null)?.["@number"];

function fromBase64(text: unknown): Uint8Array {
  // The decoder would pass over spaces, and over a last character that is half a byte.
  const isWhole = typeof text === "string" && text.length % 4 === 0;
  if (isWhole && /^[\w+/-]*={0,2}$/.test(text)) return base64Decode(text);
  return unexpected("base64", text, "INVALID_VALUE");
}

function integerOf(item: unknown): bigint {
  const text = typeof item === "boolean" ? String(Number(item)) : spellingOf(item);
  const [, digits] = /^(-?\d+)(?:\.0+)?$/.exec(text ?? "") ?? [];
  const value = digits === undefined ? undefined : BigInt(digits);
  if (value !== undefined && BigInt.asIntN(64, value) === value) return value;
  throw new TensorProtoError(
    "INVALID_VALUE",
    `expected int64 values, found ${escapeControls(text ?? JSON.stringify(item)).slice(0, 40)}. A feature's first line decides its kind; for floats write 1.0 there, or {"float32":[1]}`,
  );
}

function floatsOf(items: unknown[]): Float32Array {
  const floats = new Float32Array(items.length);
  items.forEach((item, index) => {
    const text = spellingOf(item) ?? "";
    const nan = /^NaN(?::([7f]f[89a-f][\da-f]{5}))?$/.exec(text);
    if (nan) new Uint32Array(floats.buffer)[index] = nan[1] ? parseInt(nan[1], 16) : USUAL_NAN;
    else if (/^-?(\d|Infinity$)/.test(text) && !Number.isNaN(Number(text))) {
      floats[index] = Object.is(item, -0) ? -0 : Number(text);
    } else unexpected("float32 values", item, "INVALID_VALUE");
  });
  return floats;
}

function stringOf(item: unknown): string | Uint8Array {
  if (typeof item === "string") return item;
  if ("b64" in Object(item)) return fromBase64((item as { b64: unknown }).b64);
  return unexpected('strings, or bytes as {"b64":"…"}', item, "INVALID_VALUE");
}

function listOf(kind: Kind, items: unknown[]): unknown {
  if (kind === "string") return { dtype: kind, shape: [items.length], data: items.map(stringOf) };
  return kind === "int64" ? BigInt64Array.from(items, integerOf) : floatsOf(items);
}

/** As Python's json module writes them, floats have a point or an exponent. */
function kindOf(items: unknown[]): Kind {
  if (items.length === 0) {
    throw new TensorProtoError(
      "INVALID_VALUE",
      'an empty list has no kind: write {"int64":[]}, {"float32":[]} or {"string":[]}',
    );
  }
  if (typeof items[0] === "string" || "b64" in Object(items[0])) return "string";
  return items.some((item) => /[^\d-]/.test(spellingOf(item) ?? "")) ? "float32" : "int64";
}

/** Turns the lines of one file into records. */
export class LineReader {
  /** What each feature was in its first line, and so what its plain values are. */
  readonly #kinds = new Map<string, Kind>();

  #featureOf(name: string, value: unknown): unknown {
    if (value === null) return null;
    const isObject = typeof value === "object" && !Array.isArray(value);
    if (isObject && !("b64" in value || "@number" in value)) {
      const [[kind, items] = [], ...others] = Object.entries(value);
      const isKind = kind === "int64" || kind === "float32" || kind === "string";
      if (!isKind || !Array.isArray(items) || others.length > 0) {
        unexpected('values, or a list such as {"int64":[1]}', value, "INVALID_VALUE");
      }
      if (!this.#kinds.has(name)) this.#kinds.set(name, kind);
      return listOf(kind, items);
    }
    const items: unknown[] = [value].flat(Infinity as 1);
    const kind = this.#kinds.get(name) ?? kindOf(items);
    this.#kinds.set(name, kind);
    const text = kind === "string" ? undefined : items.find((item) => typeof item === "string");
    if (text !== undefined) unexpected(`${kind} values`, text, "INVALID_VALUE");
    return listOf(kind, items);
  }

  #mapOf(map: unknown, read: (name: string, value: unknown) => unknown): Map<string, unknown> {
    if (Array.isArray(map)) unexpected("one JSON object on each line", map, "MALFORMED");
    const entries = Object.entries(checkObject(map, "a JSON object"));
    return new Map(
      entries.map(([name, value]) => [name, inFeature(name, () => read(name, value))]),
    );
  }

  recordOf(line: string): Uint8Array {
    const value = checkObject(parseLine(line), "one JSON object on each line");
    const keys = Object.keys(value);
    if (keys.length === 1 && "@bytes" in value) return fromBase64(value["@bytes"]);
    const isWrapped = keys.length > 0 && keys.every((key) => /^@(context|featureLists)$/.test(key));
    const { "@context": features = {}, "@featureLists": lists } = isWrapped
      ? value
      : { "@context": value, "@featureLists": undefined };
    const stepsOf = (name: string, steps: unknown): unknown[] =>
      Array.isArray(steps)
        ? steps.map((step) => this.#featureOf(`@featureLists/${name}`, step))
        : unexpected("an array of steps", steps, "INVALID_VALUE");
    return encodeRecord(
      this.#mapOf(features, (name, feature) => this.#featureOf(name, feature)),
      lists === undefined ? undefined : this.#mapOf(lists, stepsOf),
      new Map(),
      false,
    );
  }
}
