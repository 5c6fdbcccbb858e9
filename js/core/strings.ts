// String tensors as two arrays, which is many times faster than an array for each element.
import { DTYPES } from "../generated/tables.js";
import { INT32, typedArrayName } from "../base/arrays.js";
import { checkBytes, checkObject, checkShape } from "../base/check.js";
import { codec } from "../wasm/codec-module.js";
import { unexpected } from "../base/errors.js";
import { checkDecodeOptions, type DecodeOptions } from "./options.js";
import type { Bytes, PackedStrings } from "../base/types.js";

const OPTIONS = { slice: true, strict: true, maxBytes: true } as const;

/**
 * Decodes a TensorProto of strings to two arrays, as in an Arrow column. That is many times faster than
 * {@link decode}, which makes an array for each element.
 */
export function decodeStrings(
  bytes: Bytes,
  options?: Pick<DecodeOptions, "slice" | "strict" | "maxBytes">,
): PackedStrings {
  const settings = { ...checkDecodeOptions(options, OPTIONS), dtype: DTYPES.string.number };
  const input = checkBytes(bytes);
  return codec.call((wasm) => wasm.decodeStrings(input, input.length, settings));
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
  return codec.call((wasm, host) =>
    wasm.encodeStrings(shape, host.hold(bytes), bytes.length, host.hold(offsets, INT32), count),
  );
}
