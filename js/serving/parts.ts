// Checks and converts the parts that the serving messages share.
import { quote, tagOf, TensorProtoError, unexpected, within } from "../base/errors.js";
import { checkInteger, checkText } from "../base/check.js";
import { refuseUnknown } from "../base/options.js";
import type { Entries } from "../signatures/stored.js";
import type { ModelSpec } from "../signatures/types.js";

/** Runs `use`, and says in a failure which entry it was about. */
export function inEntry<Result>(noun: string, name: string, use: () => Result): Result {
  try {
    return use();
  } catch (error) {
    throw within(`${noun} ${quote(name)}`, error);
  }
}

/** Converts each value of an object or a Map. */
export function checkEntries<Value>(
  named: unknown,
  noun: string,
  convert: (value: unknown) => Value,
): Entries<Value> {
  const kind = tagOf(named);
  if (kind !== "Object" && kind !== "Map")
    unexpected(`${noun}s by name, as an object or a Map`, named);
  const map = kind === "Map" ? (named as Map<string, unknown>) : undefined;
  return (map ? [...map.keys()] : Object.keys(named as object)).map((key) => {
    const name = checkText(key, "a name");
    const value = map ? map.get(name) : (named as Record<string, unknown>)[name];
    return { name, value: inEntry(noun, name, () => convert(value)) };
  });
}

/** Unlike assignment, this takes `__proto__` as any other name. */
export function toRecord<Value>(entries: Entries<Value>): Record<string, Value> {
  return Object.fromEntries(entries.map(({ name, value }) => [name, value]));
}

export function toMap<Value>(named: unknown, noun: string): Map<string, Value> {
  const entries = checkEntries(named, noun, (value) => value as Value);
  return new Map(entries.map(({ name, value }) => [name, value]));
}

/** Says which of `decode`'s options the readers of serving messages have. */
export const DECODE_OPTIONS = { copy: true, strict: true, maxBytes: true } as const;

/** A misspelt `version` or `signature` would otherwise reach another model in silence. */
export function checkOnlyKeys(message: object, known: string[], more: string[] = []): void {
  for (const key in message) {
    if (known.includes(key) || more.includes(key)) continue;
    const names = Object.fromEntries([...known, ...more].map((name) => [name, true] as const));
    return refuseUnknown(message, names, "key");
  }
}

const SPEC_KEYS = ["model", "version", "versionLabel", "signature"];
const STORED_SPEC_KEYS = ["name", "exactVersion", "version", "versionLabel", "signature"];

/** Allows the keys of a ModelSpec, or of a file's, beside a message's own. */
export function checkKeys(message: object, ...own: string[]): void {
  const isStored = "name" in message && !("model" in message);
  checkOnlyKeys(message, isStored ? STORED_SPEC_KEYS : SPEC_KEYS, own);
}

export function checkVersion(version: unknown): number | bigint {
  const isInt64 = typeof version === "bigint" && BigInt.asUintN(63, version) === version;
  return isInt64 ? version : checkInteger(version, "version", 0);
}

/** `signature` is the signature's name, if that is not what the spec itself has. */
export function checkSpec(
  spec: object,
  signature = (spec as ModelSpec).signature ?? "",
): ModelSpec {
  const fields = spec as Record<string, unknown>;
  const { model = fields.name, exactVersion, versionLabel } = fields;
  const isRounded = typeof exactVersion === "bigint" && Number(exactVersion) === fields.version;
  const version = isRounded ? exactVersion : fields.version;
  if (version !== undefined && versionLabel !== undefined) {
    throw new TensorProtoError("INVALID_ARGUMENT", "expected version or versionLabel, found both");
  }
  return {
    model: checkText(model, "model"),
    version: version === undefined ? undefined : checkVersion(version),
    versionLabel: versionLabel === undefined ? undefined : checkText(versionLabel, "versionLabel"),
    signature: checkText(signature, "signature"),
  };
}
