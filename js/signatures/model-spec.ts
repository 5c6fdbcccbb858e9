// A ModelSpec as the C++ gives it, turned into what serving messages and files hand out.
import type { ModelSpec, StoredModelSpec } from "./types.js";

export interface WireSpec {
  model: string;
  version?: bigint;
  versionLabel?: string;
  signature?: string;
}

/** A number, unless that would round it. */
export function toVersion(version: bigint): number | bigint {
  return Number.isSafeInteger(Number(version)) ? Number(version) : version;
}

/** The result is the same object, changed. */
export function toSpec(spec: WireSpec): ModelSpec {
  if (spec.version !== undefined) (spec as ModelSpec).version = toVersion(spec.version);
  return spec;
}

export function toStoredSpec({ model, version, ...rest }: WireSpec): StoredModelSpec {
  const spec: StoredModelSpec = { name: model };
  if (version !== undefined) spec.version = Number(version);
  if (version !== undefined && !Number.isSafeInteger(spec.version)) spec.exactVersion = version;
  return { ...spec, ...rest };
}
