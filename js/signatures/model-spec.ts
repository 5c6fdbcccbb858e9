// The version in a ModelSpec, as serving messages and files hand it out.
import type { ModelSpec, StoredModelSpec } from "./types.js";

/** A number, unless that would round it. */
export function toVersion(version: bigint): number | bigint {
  return Number.isSafeInteger(Number(version)) ? Number(version) : version;
}

export function toStoredSpec({ model, version, ...rest }: ModelSpec): StoredModelSpec {
  const spec: StoredModelSpec = { name: model };
  if (version !== undefined) spec.version = Number(version);
  if (typeof version === "bigint") spec.exactVersion = version;
  return { ...spec, ...rest };
}
