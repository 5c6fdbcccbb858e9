// String tensors as two arrays, which is many times faster than an array for each element.
import type { DecodeOptions } from "./codec.js";
import { DTYPES } from "../generated/tables.js";
import { INT32, typedArrayName } from "../base/arrays.js";
import { checkBytes, checkObject, checkShape } from "../base/check.js";
import { codec } from "../wasm/codec-module.js";
import { unexpected } from "../base/errors.js";
import { NO_HANDLE } from "../wasm/host.js";
import { checkDecodeOptions } from "./options.js";
import type { Bytes, PackedStrings } from "../base/types.js";

/** Decodes a TensorProto of strings as `decode` does, but to packed form. */
export function decodeStrings(
  bytes: Bytes,
  options?: Pick<DecodeOptions, "slice" | "strict" | "maxBytes">,
): PackedStrings {
  const { slice, strict, maxBytes } = checkDecodeOptions(options);
  const input = checkBytes(bytes);
  return codec.call((wasm, host) => {
    const part = slice === undefined ? NO_HANDLE : host.hold(slice);
    return wasm.decodeStrings(
      host.hold(input),
      input.length,
      DTYPES.string.number,
      part,
      strict,
      maxBytes,
    );
  });
}

/** Encodes packed strings to the bytes that `encode` gives for their tensor. */
export function encodeStrings(strings: PackedStrings): Uint8Array<ArrayBuffer> {
  const given = checkObject(strings, "packed strings as { shape, bytes, offsets }");
  const shape = checkShape(given.shape);
  const bytes = checkBytes(given.bytes);
  const offsets = given.offsets as Int32Array;
  if (typedArrayName(offsets) !== "Int32Array" || offsets.length === 0) {
    unexpected("offsets as an Int32Array that is not empty", offsets);
  }
  const count = offsets.length - 1;
  return codec.call((wasm, host) => {
    const proto = wasm.encodeStrings(
      shape,
      host.hold(bytes),
      bytes.length,
      host.hold(offsets, INT32),
      count,
    );
    return host.value(proto) as Uint8Array<ArrayBuffer>;
  });
}
