import { encode } from "../codec.js";
import { checkBytes, checkObject, checkText } from "../runtime/check.js";
import { decodeTensorInfo, encodeTensorInfo, type TensorInfo } from "../tensor-info.js";
import type { Bytes, Tensor } from "../types.js";
import { type ByteRange, type Entries, serving, type WireSignature } from "./module.js";
import {
  checkEntries,
  checkKeys,
  checkOptions,
  checkSpec,
  inEntry,
  toRecord,
  toSpec,
} from "./parts.js";
import type {
  ModelMetadata,
  ModelMetadataInit,
  ModelSpec,
  ServingDecodeOptions,
  Signature,
} from "./types.js";

function toSignature(
  name: string,
  parts: WireSignature<ByteRange, Tensor>,
  bytes: Uint8Array,
): Signature {
  const infos = (entries: Entries<ByteRange>, noun: string): Record<string, TensorInfo> =>
    toRecord(
      entries.map(({ name, value: { start, end } }) => ({
        name,
        value: inEntry(noun, name, () => decodeTensorInfo(bytes.subarray(start, end))),
      })),
    );
  return inEntry("signature", name, () => ({
    name,
    methodName: parts.methodName,
    inputs: infos(parts.inputs, "input"),
    outputs: infos(parts.outputs, "output"),
    defaults: toRecord(parts.defaults),
  }));
}

function encodeParts(signature: unknown): WireSignature<Uint8Array, Uint8Array> {
  const {
    methodName = "",
    inputs,
    outputs = {},
    defaults = {},
  } = checkObject(signature, "a signature");
  const encodeInfo = (info: unknown): Uint8Array => encodeTensorInfo(info as TensorInfo);
  return {
    methodName: checkText(methodName, "methodName"),
    inputs: checkEntries(inputs, "input", encodeInfo),
    outputs: checkEntries(outputs, "output", encodeInfo),
    defaults: checkEntries(defaults, "default", (tensor) => encode(tensor as Tensor)),
  };
}

/** Decodes a GetModelMetadataResponse. The options apply to the signatures' defaults. */
export function decodeModelMetadata(bytes: Bytes, options?: ServingDecodeOptions): ModelMetadata {
  const { copy, strict, maxBytes } = checkOptions(options);
  const input = checkBytes(bytes);
  const { spec, signatures } = serving.call((wasm, host) =>
    wasm.decodeMetadata(host.hold(input), input.length, copy, strict, maxBytes),
  );
  const entries = signatures.map(({ name, value }) => ({
    name,
    value: toSignature(name, value, input),
  }));
  return { ...toSpec(spec), signatures: toRecord(entries) };
}

/** Encodes a GetModelMetadataResponse. */
export function encodeModelMetadata(metadata: ModelMetadataInit): Uint8Array<ArrayBuffer> {
  const fields = checkObject(metadata, "metadata as { model, signatures }");
  checkKeys(fields, "signatures");
  const spec = checkSpec(fields);
  const signatures = checkEntries(fields.signatures, "signature", encodeParts);
  return serving.call((wasm) => wasm.encodeMetadata(spec, signatures));
}

/** Encodes a GetModelMetadataRequest that asks for the signatures. */
export function encodeModelMetadataRequest(request: ModelSpec): Uint8Array<ArrayBuffer> {
  const fields = checkObject(request, "a request as { model }");
  checkKeys(fields);
  const spec = checkSpec(fields);
  return serving.call((wasm) => wasm.encodeMetadataRequest(spec));
}

/** The model that a GetModelMetadataRequest asks about. */
export function decodeModelMetadataRequest(bytes: Bytes): ModelSpec {
  const input = checkBytes(bytes);
  return toSpec(
    serving.call((wasm, host) => wasm.decodeMetadataRequest(host.hold(input), input.length)),
  );
}
