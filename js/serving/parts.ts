// Checks and converts the parts that the serving messages share.
import { quote, tagOf, TensorProtoError, unexpected } from "../errors.js";
import { checkInteger, checkText } from "../runtime/check.js";
import { type CheckedDecodeOptions, checkDecodeOptions } from "../runtime/options.js";
import type { Entries, WireSpec } from "./module.js";
import type { ModelSpec, ServingDecodeOptions } from "./types.js";

/** Runs `use`, and says in a failure which entry it was about. */
export function inEntry<Result>(noun: string, name: string, use: () => Result): Result {
  try {
    return use();
  } catch (cause) {
    if (!(cause instanceof TensorProtoError)) throw cause;
    throw new TensorProtoError(cause.code, `${noun} ${quote(name)}: ${cause.message}`, { cause });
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

/** A misspelt `version` or `signature` would otherwise reach another model in silence. */
export function checkKeys(message: object, ...own: string[]): void {
  const known = ["model", "version", "versionLabel", "signature", ...own];
  const stray = Object.keys(message).find((key) => !known.includes(key));
  if (stray !== undefined) unexpected(`only the keys ${known.join(", ")}`, stray);
}

function checkVersion(version: unknown): bigint {
  const isInt64 = typeof version === "bigint" && BigInt.asUintN(63, version) === version;
  return isInt64 ? version : BigInt(checkInteger(version, "version", 0));
}

export function checkSpec(spec: Record<string, unknown>): WireSpec {
  const { model, version, versionLabel, signature = "" } = spec;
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

export function toSpec(spec: WireSpec): ModelSpec {
  const version = Number(spec.version);
  return Number.isSafeInteger(version) ? { ...spec, version } : spec;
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
