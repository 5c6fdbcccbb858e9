// The codec: TensorProto bytes to a tensor, and back. src/bindings/codec/codec.cc is its other half.
import { MAX_PLAIN_BYTES } from "../generated/core/tensor/plain.js";
import { ARRAY_TYPES, countOf, lengthOf, typedArrayName } from "../base/arrays.js";
import { unexpected } from "../base/errors.js";
import { checkBytes, checkDType, checkTensorTypes } from "../base/check.js";
import { codec } from "../wasm/codec-module.js";
import {
  type CheckedDecodeOptions,
  checkDecodeOptions,
  checkEncodeOptions,
  DECODE_DEFAULTS,
  type DecodeOptions,
  type EncodeOptions,
} from "./options.js";
import { decodePlain, encodePlain } from "./plain.js";
import type { Bytes, DType, DTypesOf, NumericArray, Tensor, TensorLike } from "../base/types.js";

/** The options as the C++ reads them. `array` is a handle, and `type` an index in ARRAY_TYPES. */
export type DecodeSettings = CheckedDecodeOptions & { into?: { array: number; type: number } };

/** A caller's array, and its index in ARRAY_TYPES. */
interface Into {
  array: NumericArray;
  type: number;
}

function overlap(a: ArrayBufferView, b: ArrayBufferView): boolean {
  const isApart =
    a.byteOffset + a.byteLength <= b.byteOffset || b.byteOffset + b.byteLength <= a.byteOffset;
  return a.buffer === b.buffer && !isApart;
}

function checkInto(options: DecodeOptions | undefined, input: Uint8Array): Into | undefined {
  const array = options?.into;
  if (array === undefined) return undefined;
  const name = typedArrayName(array);
  const type = ARRAY_TYPES.findIndex((Type) => Type.name === name);
  if (type < 0) unexpected("into as a typed array", array);
  if (overlap(checkBytes(array, "into"), input)) unexpected("into apart from the input", array);
  return { array, type };
}

function decodeMessage(
  input: Uint8Array,
  offset: number,
  size: number,
  options: CheckedDecodeOptions,
  into: Into | undefined,
): Tensor {
  const { dtype, slice, copy, strict, maxBytes } = options;
  if (size <= Math.min(MAX_PLAIN_BYTES, maxBytes) && copy && slice === undefined && !into) {
    const message = size === input.length ? input : input.subarray(offset, offset + size);
    const plain = decodePlain(message, dtype);
    if (plain) return plain;
  }
  const tensor = codec.call((wasm, host) => {
    const target = into && { array: host.hold(into.array, into.type), type: into.type };
    const settings = { dtype, slice, copy, strict, maxBytes, into: target };
    return wasm.decode(input, offset, size, options === DECODE_DEFAULTS ? undefined : settings);
  });
  if (into) {
    const parts = checkDType(tensor.dtype).kind === "complex" ? 2 : 1;
    const length = countOf(tensor.shape) * parts;
    if (length < into.array.length) tensor.data = into.array.subarray(0, length);
  }
  return tensor;
}

/**
 * Decodes a serialized TensorProto to what `tf.io.parse_tensor` gives. If the message has fewer values
 * than the shape has elements, the last value repeats to the end.
 *
 * @example
 * const { dtype, shape, data } = decode(await response.arrayBuffer());
 * decode(bytes, { dtype: "float32" }).data; // Float32Array
 */
export function decode<D extends DType = DType>(
  bytes: Bytes,
  options?: DecodeOptions<D> & { into?: undefined },
): Tensor<D>;
/** Decodes a serialized TensorProto into an array that you already have. */
export function decode<A extends NumericArray>(
  bytes: Bytes,
  options: Omit<DecodeOptions<never>, "into"> & { into: A },
): Tensor<DTypesOf<A>>;
/** Decodes a serialized TensorProto of a known dtype, perhaps into an array that you already have. */
export function decode<D extends DType = DType>(
  bytes: Bytes,
  options?: DecodeOptions<D>,
): Tensor<D>;
export function decode(bytes: Bytes, options?: DecodeOptions): Tensor {
  const checked = checkDecodeOptions(options);
  const input = checkBytes(bytes);
  return decodeMessage(input, 0, input.length, checked, checkInto(options, input));
}

/**
 * Encodes a tensor as a TensorProto. By default the bytes are those of `tf.io.serialize_tensor`.
 *
 * @example
 * await fetch(url, { method: "POST", body: encode(tensor([1, 2, 3])) });
 */
export function encode(tensor: TensorLike, options?: EncodeOptions): Uint8Array<ArrayBuffer> {
  const { storage, align } = checkEncodeOptions(options);
  const checked = checkTensorTypes(tensor);
  const plain = align ? undefined : encodePlain(checked, storage);
  return plain ?? codec.call((wasm) => wasm.encode(checked, storage, align));
}

/** The length of what `encode` would return, without writing it. */
export function encodedLength(tensor: TensorLike, options?: EncodeOptions): number {
  const { storage, align } = checkEncodeOptions(options);
  const checked = checkTensorTypes(tensor);
  return codec.call((wasm) => wasm.encodedLength(checked, storage, align));
}

/** Encodes tensors one after another, each after its length as a varint. */
export function encodeDelimited(
  tensors: Iterable<TensorLike>,
  options?: EncodeOptions,
): Uint8Array<ArrayBuffer> {
  const { storage, align } = checkEncodeOptions(options);
  if (!(Symbol.iterator in Object(tensors))) unexpected("an iterable of tensors", tensors);
  // The iterator runs to its end first, as it may call the codec itself.
  const checked = [...tensors].map((tensor) => checkTensorTypes(tensor));
  return codec.call((wasm) => wasm.encodeDelimited(checked, storage, align));
}

/** Decodes a length-delimited stream lazily. Offsets in errors count from the stream's start. */
export function decodeDelimited<D extends DType = DType>(
  bytes: Bytes,
  options?: DecodeOptions<D>,
): IterableIterator<Tensor<D>> {
  const checked = checkDecodeOptions(options);
  const input = checkBytes(bytes);
  const into = checkInto(options, input);
  const end = input.length;
  return (function* () {
    for (let at = 0; at < end;) {
      const ranges = codec.call((wasm) => wasm.nextDelimited(input, end, at));
      for (let i = 0; i < ranges.length; i += 2) {
        const [offset, size] = [ranges[i] as number, ranges[i + 1] as number];
        // The caller may have detached or shrunk the input since the last tensor.
        if (lengthOf(input) < end) unexpected("an input that is not detached or resized", input);
        yield decodeMessage(input, offset, size, checked, into) as Tensor<D>;
        at = offset + size;
      }
    }
  })();
}
