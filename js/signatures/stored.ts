// A signature as the C++ outlines it, turned into what serving messages and files hand out.
import { quote, within } from "../base/errors.js";
import { decodeTensorInfo, type TensorInfo } from "../core/tensor-info.js";
import type { StoredSignature } from "./types.js";

/** This is how a map crosses into a module. */
export type Entries<Value> = { name: string; value: Value }[];

/** Where the value of a map's entry lies in a message. */
export interface NamedRange {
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
