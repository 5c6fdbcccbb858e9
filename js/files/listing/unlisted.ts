// Describes the parts of a file that are not tensors, for `Findings.addUnlisted`.
import { TensorProtoError } from "../../base/errors.js";
import { parse } from "../../wasm/files-module.js";
import type { Data } from "../../io/data.js";
import { crc32Of, type ZipMember } from "../../io/zip.js";
import { isRecord } from "./manifest.js";
import type { Unlisted } from "./types.js";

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

/** A part that is known as parsed JSON, such as a config. */
export function unlistedValue(what: string, value: unknown): Unlisted {
  return { what, count: 1, digest: () => Promise.resolve(value).then(digestOf) };
}

/** A part for each key. */
export function unlistedMetadata(metadata: Record<string, string>): Unlisted[] {
  return Object.entries(metadata).map((pair) => unlistedValue("metadata", pair));
}

/** A file beside the model, which is read only if someone compares. `name` is from its folder. */
export function unlistedFile(what: string, name: string, open: () => Promise<Data>): Unlisted {
  const digest = async (): Promise<number> => {
    const data = await open();
    return digestOf([name, data.size, await crc32Of(data)]);
  };
  return { what, count: 1, digest };
}

/** A member of an archive. It has the digest that it would have as a file. */
export function unlistedMember(what: string, { name, size, crc }: ZipMember): Unlisted {
  return unlistedValue(what, [name, size, crc]);
}
