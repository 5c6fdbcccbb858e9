// Describes the parts of a file that are not tensors, for `Findings.addUnlisted`.
import { isRecord } from "../../base/collections.js";
import { TensorProtoError } from "../../base/errors.js";
import { parse } from "../../wasm/files-module.js";
import type { Data } from "../../io/data.js";
import { once } from "../../io/once.js";
import { crc32Of, type ZipMember } from "../../io/zip.js";
import type { UnlistedSum } from "./findings.js";
import type { FilePart, Unlisted } from "./types.js";

/** Spells a value so that the order of an object's keys does not count. */
function canonical(_: string, value: unknown): unknown {
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function jsonOf(value: unknown): string {
  try {
    return JSON.stringify(value ?? null, canonical);
  } catch (cause) {
    const message = "the file's JSON is too large or nested too deeply";
    throw new TensorProtoError("LIMIT_EXCEEDED", message, { cause });
  }
}

export function digestOf(value: unknown): number {
  return parse(new TextEncoder().encode(jsonOf(value)), (wasm, input) => wasm.checksum(...input));
}

const MAX_SETTING_DEPTH = 32;

const isPlain = (value: unknown): boolean =>
  Array.isArray(value) ? value.every((item) => !isRecord(item)) : !isRecord(value);

/** A value as text under its dotted path, or else each of the values inside it. */
export function settingsOf(value: unknown, path: string[] = []): [string, string][] {
  if (isPlain(value) || path.length > MAX_SETTING_DEPTH) {
    const text = typeof value === "string" && value !== "" ? value : jsonOf(value);
    return value === undefined ? [] : [[path.join("."), text]];
  }
  const fields = Object.entries(value as object).filter(([key]) => key !== "shared_object_id");
  // Keras wraps an object's settings in `config`, which says nothing.
  return fields.flatMap(([key, item]) =>
    settingsOf(item, key === "config" ? path : [...path, key]),
  );
}

const partOf = (name: string, value: unknown): FilePart => ({
  name,
  settings: new Map(settingsOf(value)),
});

/** A part that is known as parsed JSON. `name` tells it from the others of its kind. */
export function unlistedValue(what: string, value: unknown, name = ""): Unlisted {
  return {
    what,
    count: 1,
    digest: () => Promise.resolve([name, value]).then(digestOf),
    describe: () => Promise.resolve([partOf(name, value)]),
  };
}

/** A part for each key. */
export function unlistedMetadata(metadata: Record<string, string>): Unlisted[] {
  return Object.entries(metadata).map(([key, value]) => unlistedValue("metadata", value, key));
}

function unlistedBytes(what: string, name: string, measure: () => Promise<number[]>): Unlisted {
  const summary = once(async () => {
    const [size, crc = 0] = await measure();
    return `${size} bytes with checksum ${crc.toString(16).padStart(8, "0")}`;
  });
  return {
    what,
    count: 1,
    digest: async () => digestOf([name, await summary()]),
    describe: async () => [partOf(name, await summary())],
  };
}

/** A file beside the model, which is read only if someone compares. `name` is from its folder. */
export function unlistedFile(what: string, name: string, open: () => Promise<Data>): Unlisted {
  return unlistedBytes(what, name, async () => {
    const data = await open();
    return [data.size, await crc32Of(data)];
  });
}

/** A member of an archive. It has the digest that it would have as a file. */
export function unlistedMember(what: string, member: ZipMember): Unlisted {
  return unlistedBytes(what, member.name, async () => {
    await member.verify();
    return [member.size, member.crc];
  });
}

/**
 * Gives the operations among some parts their description. A file that `describe` cannot parse
 * still differs, but without words for it.
 */
export function withOperations(
  parts: UnlistedSum[],
  describe: () => Promise<FilePart[]>,
): UnlistedSum[] {
  const orNothing = (): Promise<FilePart[]> => describe().catch(() => []);
  return parts.map((part) =>
    part.what === "operations" ? { ...part, describe: orNothing } : part,
  );
}
