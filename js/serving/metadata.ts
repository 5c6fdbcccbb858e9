import { encode } from "../core/codec.js";
import { checkBytes, checkObject, checkText } from "../base/check.js";
import { encodeTensorInfo, type TensorInfo } from "../core/tensor-info.js";
import type { Bytes, Tensor } from "../base/types.js";
import { checkDecodeOptions } from "../core/options.js";
import compile from "../generated/metadata.js";
import { codec } from "../wasm/codec-module.js";
import { Module } from "../wasm/module.js";
import { checkEntries, checkKeys, checkSpec, DECODE_OPTIONS, toRecord } from "./parts.js";
import { type Entries, readInfos, type SignatureOutline } from "../signatures/stored.js";
import type {
  ModelMetadata,
  ModelMetadataInit,
  ModelSpec,
  ServingDecodeOptions,
  StoredModelSpec,
} from "./types.js";

export interface MetadataOutline {
  spec: ModelSpec;
  signatures: SignatureOutline[];
}

/** A signature whose TensorInfos and defaults are serialized already. */
export interface SignatureParts {
  methodName: string;
  inputs: Entries<Uint8Array>;
  outputs: Entries<Uint8Array>;
  defaults: Entries<Uint8Array>;
}

const metadataModule = /* @__PURE__ */ new Module(compile);

function encodeParts(signature: unknown): SignatureParts {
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
  const { copy, strict, maxBytes } = checkDecodeOptions(options, DECODE_OPTIONS);
  const input = checkBytes(bytes);
  const { spec, signatures } = metadataModule.call((wasm) => wasm.outline(input));
  const ranges = signatures.flatMap(({ defaults }) => defaults);
  const tensors = codec
    .call((wasm) => wasm.decodeDefaults(input, ranges, copy, strict, maxBytes))
    .values();
  const entries = signatures.map((outline) => {
    const defaults = outline.defaults.map(({ name }) => ({
      name,
      value: tensors.next().value as Tensor,
    }));
    return {
      name: outline.name,
      value: { ...readInfos(input, outline), defaults: toRecord(defaults) },
    };
  });
  return { ...spec, signatures: toRecord(entries) };
}

/** Encodes a GetModelMetadataResponse. */
export function encodeModelMetadata(metadata: ModelMetadataInit): Uint8Array<ArrayBuffer> {
  const fields = checkObject(metadata, "metadata as { model, signatures }");
  checkKeys(fields, "signatures");
  const spec = checkSpec(fields);
  const signatures = checkEntries(fields.signatures, "signature", encodeParts);
  return metadataModule.call((wasm) => wasm.encodeMetadata(spec, signatures));
}

/** Encodes a GetModelMetadataRequest that asks for the signatures. */
export function encodeModelMetadataRequest(
  request: ModelSpec | StoredModelSpec,
): Uint8Array<ArrayBuffer> {
  const fields = checkObject(request, "a request as { model }");
  checkKeys(fields);
  const spec = checkSpec(fields);
  return metadataModule.call((wasm) => wasm.encodeMetadataRequest(spec));
}

/** The model that a GetModelMetadataRequest asks about. */
export function decodeModelMetadataRequest(bytes: Bytes): ModelSpec {
  const input = checkBytes(bytes);
  return metadataModule.call((wasm) => wasm.decodeMetadataRequest(input));
}
