// Arrays of elements of 2 or 4 bits that a file packs into bytes, the first in the low bits.
import { dtypeInfo } from "../../core/dtype-info.js";
import { countOf } from "../../base/arrays.js";
import { checkBytes, checkTensorTypes } from "../../base/check.js";
import { convert, files } from "../../wasm/files-module.js";
import type { DType, Tensor } from "../../base/types.js";
import type { Data } from "../../io/data.js";
import { checkSize, decodedWhole, plainArray, tensorOf, widthOf } from "./elements.js";
import type { Load } from "./entry.js";

export const isPacked = (dtype: DType): boolean => [2, 4].includes(dtypeInfo(dtype).bits);

/** The number of bytes that such a format has for an array. */
export const packedSize = (dtype: DType, shape: readonly number[]): number =>
  Math.ceil(countOf(shape) * (isPacked(dtype) ? dtypeInfo(dtype).bits / 8 : widthOf(dtype)));

export function unpacked(packed: Uint8Array, dtype: DType, shape: number[]): Tensor {
  const [{ number }, count] = [dtypeInfo(dtype), countOf(shape)];
  const bytes = convert(packed, (wasm, input) => wasm.unpackElements(...input, number, count));
  return tensorOf(dtype, shape, bytes);
}

/** As `plainArray`, for a format that packs its narrow dtypes. */
export function packedArray(open: () => Promise<Data>, offset: number): Load {
  const unpack = decodedWhole(async (dtype, shape, { maxBytes }) => {
    checkSize(countOf(shape), maxBytes);
    return unpacked(await (await open()).read(offset, packedSize(dtype, shape)), dtype, shape);
  });
  const plain = plainArray(open, offset);
  return (dtype, ...rest) => (isPacked(dtype) ? unpack : plain)(dtype, ...rest);
}

/** The bytes that such a format has for a numeric tensor. */
export function packedBytes(tensor: Tensor): Uint8Array {
  if (!isPacked(tensor.dtype)) return checkBytes(tensor.data);
  const checked = checkTensorTypes(tensor);
  return files.call(
    (wasm, host) => host.value(wasm.packElements(host.hold(checked))) as Uint8Array,
  );
}
