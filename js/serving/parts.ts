// Checks and converts the parts that the serving messages share.
import { quote, tagOf, TensorProtoError, unexpected, within } from "../base/errors.js";
import { checkInteger, checkText } from "../base/check.js";
import { type CheckedDecodeOptions, checkDecodeOptions } from "../core/options.js";
import type { Entries } from "./module.js";
import type { WireSpec } from "../signatures/stored.js";
import type { ServingDecodeOptions } from "./types.js";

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
  const pairs =
    kind === "Map" ? [...(named as Map<unknown, unknown>)] : Object.entries(named as object);
  return pairs.map(([key, value]) => {
    const name = checkText(key, `the name of each ${noun}`);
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

/** A misspelt `version` or `signature` would otherwise reach another model in silence. */
export function checkOnlyKeys(message: object, known: string[]): void {
  const stray = Object.keys(message).find((key) => !known.includes(key));
  if (stray !== undefined) unexpected(`only the keys ${known.join(", ")}`, stray);
}

/** Allows the keys of a ModelSpec, or of a file's, beside a message's own. */
export function checkKeys(message: object, ...own: string[]): void {
  const isStored = "name" in message && !("model" in message);
  const model = isStored ? ["name", "exactVersion"] : ["model"];
  checkOnlyKeys(message, [...model, "version", "versionLabel", "signature", ...own]);
}

export function checkVersion(version: unknown): bigint {
  const isInt64 = typeof version === "bigint" && BigInt.asUintN(63, version) === version;
  return isInt64 ? version : BigInt(checkInteger(version, "version", 0));
}

export function checkSpec(spec: object): WireSpec {
  const fields = spec as Record<string, unknown>;
  const { model = fields.name, exactVersion, versionLabel, signature = "" } = fields;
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

export function checkOptions(options: ServingDecodeOptions | undefined): CheckedDecodeOptions {
  const checked = checkDecodeOptions(options);
  if (checked.dtype !== 0 || checked.slice !== undefined) {
    throw new TensorProtoError(
      "INVALID_ARGUMENT",
      "expected only the options copy, strict and maxBytes, found dtype or slice",
    );
  }
  return checked;
}
