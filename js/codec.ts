import { unexpected } from "./errors.js";
import { checkBytes, checkTensorTypes } from "./runtime/check.js";
import { codec } from "./runtime/codec-module.js";
import { NO_HANDLE } from "./runtime/host.js";
import { type CheckedDecodeOptions, checkDecodeOptions, checkStorage } from "./runtime/options.js";
import { decodePlain, encodePlain, MAX_PLAIN_BYTES } from "./runtime/plain.js";
import type { Bytes, DType, SliceLike, Tensor } from "./types.js";

export interface DecodeOptions<D extends DType = DType> {
  /** Refuse a tensor of any other dtype. */
  dtype?: D;
  /** With `false`, `data` is a view of the input where its layout and alignment allow. */
  copy?: boolean;
  /** Decode only this part. */
  slice?: SliceLike;
  /** Throw where the result would carry `warnings`. */
  strict?: boolean;
  /** The most memory that the result may take. 2 GiB by default. */
  maxBytes?: number;
}

export interface EncodeOptions {
  /**
   * - `auto`, the default: what `tf.io.serialize_tensor` writes.
   * - `content`: `tensor_content`, for strings too.
   * - `fields`: every element in the typed field.
   * - `compact`: the shortest of these, leaving off trailing repeats.
   */
  storage?: "auto" | "content" | "fields" | "compact";
}

function decodeRange(
  input: Uint8Array,
  offset: number,
  size: number,
  options: CheckedDecodeOptions,
): Tensor {
  const { dtype, slice, copy, strict, maxBytes } = options;
  return codec.call((wasm, host) => {
    const part = slice === undefined ? NO_HANDLE : host.hold(slice);
    return host.value(
      wasm.decode(host.hold(input), offset, size, dtype, part, copy, strict, maxBytes),
    ) as Tensor;
  });
}

/** Decodes a serialized TensorProto as TensorFlow's C++ reader does. */
export function decode<D extends DType = DType>(
  bytes: Bytes,
  options?: DecodeOptions<D>,
): Tensor<D> {
  const checked = checkDecodeOptions(options);
  const input = checkBytes(bytes);
  const { dtype, slice, copy, maxBytes } = checked;
  const mayBePlain =
    input.length <= Math.min(MAX_PLAIN_BYTES, maxBytes) && copy && slice === undefined;
  const plain = mayBePlain ? decodePlain(input, dtype) : undefined;
  return (plain ?? decodeRange(input, 0, input.length, checked)) as Tensor<D>;
}

/** Encodes a tensor as a TensorProto. */
export function encode(tensor: Tensor, options?: EncodeOptions): Uint8Array<ArrayBuffer> {
  const storage = checkStorage(options);
  const checked = checkTensorTypes(tensor);
  return (
    encodePlain(checked, storage) ??
    codec.call(
      (wasm, host) =>
        host.value(wasm.encode(host.hold(checked), storage)) as Uint8Array<ArrayBuffer>,
    )
  );
}

/** The length of what `encode` would return, without writing it. */
export function encodedLength(tensor: Tensor, options?: EncodeOptions): number {
  const storage = checkStorage(options);
  const checked = checkTensorTypes(tensor);
  return codec.call((wasm, host) => wasm.encodedLength(host.hold(checked), storage));
}

/** Encodes tensors one after another, each after its length as a varint. */
export function encodeDelimited(
  tensors: Iterable<Tensor>,
  options?: EncodeOptions,
): Uint8Array<ArrayBuffer> {
  const storage = checkStorage(options);
  if (!(Symbol.iterator in Object(tensors))) unexpected("an iterable of tensors", tensors);
  // The iterator runs to its end first, as it may call the codec itself.
  const checked = [...tensors].map((tensor) => checkTensorTypes(tensor));
  return codec.call(
    (wasm, host) => host.value(wasm.encodeDelimited(checked, storage)) as Uint8Array<ArrayBuffer>,
  );
}

/** Decodes a length-delimited stream lazily. Offsets in errors count from the stream's start. */
export function decodeDelimited<D extends DType = DType>(
  bytes: Bytes,
  options?: DecodeOptions<D>,
): IterableIterator<Tensor<D>> {
  const checked = checkDecodeOptions(options);
  const input = checkBytes(bytes);
  const end = input.length;
  return (function* () {
    for (let at = 0; at < end;) {
      const { offset, size } = codec.call((wasm, host) =>
        wasm.nextDelimited(host.hold(input), end, at),
      );
      yield decodeRange(input, offset, size, checked) as Tensor<D>;
      at = offset + size;
    }
  })();
}
