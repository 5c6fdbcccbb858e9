import { MAX_PLAIN_BYTES } from "../generated/core/tensor/plain.js";
import { ARRAY_TYPES, countOf, typedArrayName, UINT8 } from "../base/arrays.js";
import { unexpected } from "../base/errors.js";
import { checkBytes, checkDType, checkOptions, checkTensorTypes } from "../base/check.js";
import { codec } from "../wasm/codec-module.js";
import { NO_HANDLE } from "../wasm/host.js";
import { type CheckedDecodeOptions, checkDecodeOptions, checkStorage } from "./options.js";
import { decodePlain, encodePlain } from "./plain.js";
import type {
  Bytes,
  DataOf,
  DType,
  DTypesOf,
  NumericArray,
  NumericDType,
  SliceLike,
  Tensor,
} from "../base/types.js";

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
  /** An array of the dtype's own kind to fill. If it is longer than needed, `data` is its front. */
  into?: DataOf<D & NumericDType>;
}

export interface EncodeOptions {
  /**
   * - `auto`, the default: what `tf.io.serialize_tensor` writes.
   * - `content`: `tensor_content`, for strings too.
   * - `fields`: every element in the typed field.
   * - `compact`: the shortest of these, leaving off trailing repeats.
   */
  storage?: "auto" | "content" | "fields" | "compact";
  /** Pad the message by a few bytes, so that `copy: false` can view its numbers. */
  align?: boolean;
}

/** A caller's array, and its index in ARRAY_TYPES. */
interface Target {
  array: NumericArray;
  type: number;
}

function overlap(a: ArrayBufferView, b: ArrayBufferView): boolean {
  const isApart =
    a.byteOffset + a.byteLength <= b.byteOffset || b.byteOffset + b.byteLength <= a.byteOffset;
  return a.buffer === b.buffer && !isApart;
}

function checkTarget(options: DecodeOptions | undefined, input: Uint8Array): Target | undefined {
  const array = options?.into;
  if (array === undefined) return undefined;
  const name = typedArrayName(array);
  const type = ARRAY_TYPES.findIndex((Type) => Type.name === name);
  if (type < 0) unexpected("into as a typed array", array);
  if (overlap(checkBytes(array, "into"), input)) unexpected("into apart from the input", array);
  return { array, type };
}

function checkAlign(options: EncodeOptions | undefined): boolean {
  if (options === undefined) return false;
  const { align = false, storage } = checkOptions(options);
  if (typeof align !== "boolean") unexpected("align as a boolean", align);
  if (align && storage === "compact") unexpected("a storage that can be aligned", storage);
  return align;
}

function decodeRange(
  input: Uint8Array,
  offset: number,
  size: number,
  options: CheckedDecodeOptions,
  into: Target | undefined,
): Tensor {
  const { dtype, slice, copy, strict, maxBytes } = options;
  const [type, room] = into ? [into.type, into.array.length] : [UINT8, 0];
  const tensor = codec.callForTensor((wasm, host) => {
    const part = slice === undefined ? NO_HANDLE : host.hold(slice);
    const target = into === undefined ? NO_HANDLE : host.hold(into.array, type);
    return wasm.decode(
      host.hold(input),
      offset,
      size,
      dtype,
      part,
      copy,
      strict,
      maxBytes,
      target,
      type,
      room,
    );
  });
  if (into) {
    const parts = checkDType(tensor.dtype).kind === "complex" ? 2 : 1;
    const length = countOf(tensor.shape) * parts;
    if (length < room) tensor.data = into.array.subarray(0, length);
  }
  return tensor;
}

/** Decodes a serialized TensorProto as TensorFlow's C++ reader does. */
export function decode<A extends NumericArray>(
  bytes: Bytes,
  options: Omit<DecodeOptions<never>, "into"> & { into: A },
): Tensor<DTypesOf<A>>;
export function decode<D extends DType = DType>(
  bytes: Bytes,
  options?: DecodeOptions<D>,
): Tensor<D>;
export function decode(bytes: Bytes, options?: DecodeOptions): Tensor {
  const checked = checkDecodeOptions(options);
  const input = checkBytes(bytes);
  const into = checkTarget(options, input);
  const { dtype, slice, copy, maxBytes } = checked;
  const mayBePlain =
    input.length <= Math.min(MAX_PLAIN_BYTES, maxBytes) && copy && slice === undefined && !into;
  const plain = mayBePlain ? decodePlain(input, dtype) : undefined;
  return plain ?? decodeRange(input, 0, input.length, checked, into);
}

/** Encodes a tensor as a TensorProto. */
export function encode(tensor: Tensor, options?: EncodeOptions): Uint8Array<ArrayBuffer> {
  const storage = checkStorage(options);
  const align = checkAlign(options);
  const checked = checkTensorTypes(tensor);
  const plain = align ? undefined : encodePlain(checked, storage);
  return (
    plain ??
    codec.call(
      (wasm, host) =>
        host.value(wasm.encode(host.hold(checked), storage, align)) as Uint8Array<ArrayBuffer>,
    )
  );
}

/** The length of what `encode` would return, without writing it. */
export function encodedLength(tensor: Tensor, options?: EncodeOptions): number {
  const storage = checkStorage(options);
  const align = checkAlign(options);
  const checked = checkTensorTypes(tensor);
  return codec.call((wasm, host) => wasm.encodedLength(host.hold(checked), storage, align));
}

/** Encodes tensors one after another, each after its length as a varint. */
export function encodeDelimited(
  tensors: Iterable<Tensor>,
  options?: EncodeOptions,
): Uint8Array<ArrayBuffer> {
  const storage = checkStorage(options);
  const align = checkAlign(options);
  if (!(Symbol.iterator in Object(tensors))) unexpected("an iterable of tensors", tensors);
  // The iterator runs to its end first, as it may call the codec itself.
  const checked = [...tensors].map((tensor) => checkTensorTypes(tensor));
  return codec.call(
    (wasm, host) =>
      host.value(wasm.encodeDelimited(checked, storage, align)) as Uint8Array<ArrayBuffer>,
  );
}

/** Decodes a length-delimited stream lazily. Offsets in errors count from the stream's start. */
export function decodeDelimited<D extends DType = DType>(
  bytes: Bytes,
  options?: DecodeOptions<D>,
): IterableIterator<Tensor<D>> {
  const checked = checkDecodeOptions(options);
  const input = checkBytes(bytes);
  const into = checkTarget(options, input);
  const end = input.length;
  return (function* () {
    for (let at = 0; at < end;) {
      const { offset, size } = codec.call((wasm, host) =>
        wasm.nextDelimited(host.hold(input), end, at),
      );
      yield decodeRange(input, offset, size, checked, into) as Tensor<D>;
      at = offset + size;
    }
  })();
}
