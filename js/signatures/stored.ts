// A ModelSpec and a signature as C++ gives them (src/bindings/bridge/serving_parts.cc), turned into what
// both `tensorproto/serving` and `tensorproto/files` hand out.
import { quote, within } from "../base/errors.js";
import { decodeTensorInfo, type TensorInfo } from "../core/tensor-info.js";
import type { ModelSpec, StoredModelSpec, StoredSignature } from "./types.js";

export interface WireSpec {
  model: string;
  version?: bigint;
  versionLabel?: string;
  signature?: string;
}

interface NamedRange {
  name: string;
  offset: number;
  size: number;
}

export interface SignatureOutline {
  name: string;
  methodName: string;
  inputs: NamedRange[];
  outputs: NamedRange[];
  defaults: NamedRange[];
}

/** A number, unless that would round it. */
export function toVersion(version: bigint): number | bigint {
  return Number.isSafeInteger(Number(version)) ? Number(version) : version;
}

export function toSpec(spec: WireSpec): ModelSpec {
  return spec.version === undefined ? spec : { ...spec, version: toVersion(spec.version) };
}

export function toStoredSpec({ model, version, ...rest }: WireSpec): StoredModelSpec {
  const spec: StoredModelSpec = { name: model };
  if (version !== undefined) spec.version = Number(version);
  if (version !== undefined && !Number.isSafeInteger(spec.version)) spec.exactVersion = version;
  return { ...spec, ...rest };
}

/** A signature without its defaults. `bytes` is the message that the outline was made of. */
export function readInfos(
  bytes: Uint8Array,
  outline: SignatureOutline,
): Omit<StoredSignature, "optionalInputs"> {
  const infos = (ranges: NamedRange[], noun: string): Record<string, TensorInfo> =>
    Object.fromEntries(
      ranges.map(({ name, offset, size }) => {
        try {
          return [name, decodeTensorInfo(bytes.subarray(offset, offset + size))];
        } catch (error) {
          throw within(`signature ${quote(outline.name)}: ${noun} ${quote(name)}`, error, offset);
        }
      }),
    );
  const { name, methodName, inputs, outputs } = outline;
  return { name, methodName, inputs: infos(inputs, "input"), outputs: infos(outputs, "output") };
}

/** A signature that names the inputs with defaults, whose values a file lists as entries. */
export function readSignature(bytes: Uint8Array, outline: SignatureOutline): StoredSignature {
  const signature = readInfos(bytes, outline);
  const optionalInputs = outline.defaults.map(({ name }) => name);
  // It is not enumerable, so a file's signatures print and compare by what they state.
  return Object.defineProperty(signature, "optionalInputs", { value: optionalInputs });
}
