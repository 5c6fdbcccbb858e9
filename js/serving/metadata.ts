import { encode } from "../core/codec.js";
import { checkBytes, checkObject, checkText } from "../base/check.js";
import { encodeTensorInfo, type TensorInfo } from "../core/tensor-info.js";
import type { Bytes, Tensor } from "../base/types.js";
import { serving, type SignatureParts } from "./module.js";
import { checkEntries, checkKeys, checkOptions, checkSpec, toRecord } from "./parts.js";
import { readInfos, toSpec } from "../signatures/stored.js";
import type {
  ModelMetadata,
  ModelMetadataInit,
  ModelSpec,
  ServingDecodeOptions,
  StoredModelSpec,
} from "./types.js";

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
  const { copy, strict, maxBytes } = checkOptions(options);
  const input = checkBytes(bytes);
  const { spec, signatures } = serving.call((wasm, host) =>
    wasm.decodeMetadata(host.hold(input), input.length, copy, strict, maxBytes),
  );
  const entries = signatures.map(({ outline, defaults }) => ({
    name: outline.name,
    value: { ...readInfos(input, outline), defaults: toRecord(defaults) },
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
export function encodeModelMetadataRequest(
  request: ModelSpec | StoredModelSpec,
): Uint8Array<ArrayBuffer> {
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
