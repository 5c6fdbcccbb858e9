// Arrays of 4-bit elements that a file packs two to a byte, the first in the low half.
import { dtypeInfo } from "../../core/dtype-info.js";
import { countOf } from "../../base/arrays.js";
import { checkBytes, checkTensorTypes } from "../../base/check.js";
import { convert, files } from "../../wasm/files-module.js";
import type { Tensor } from "../../base/types.js";
import type { Data } from "../../io/data.js";
import { checkSize, decodedWhole, plainArray, tensorOf } from "./elements.js";
import type { Load } from "./entry.js";

/** As `plainArray`, for a format that packs its 4-bit dtypes. */
export function packedArray(open: () => Promise<Data>, offset: number): Load {
  const unpack = decodedWhole(async (dtype, shape, { maxBytes }) => {
    const count = countOf(shape);
    checkSize(count, maxBytes);
    const packed = await (await open()).read(offset, Math.ceil(count / 2));
    const { number } = dtypeInfo(dtype);
    const bytes = convert(packed, (wasm, input) => wasm.unpackNibbles(...input, number, count));
    return tensorOf(dtype, shape, bytes);
  });
  const plain = plainArray(open, offset);
  return (dtype, ...rest) => (dtypeInfo(dtype).bits === 4 ? unpack : plain)(dtype, ...rest);
}

/** The bytes that such a format has for a numeric tensor. */
export function packedBytes(tensor: Tensor): Uint8Array {
  if (dtypeInfo(tensor.dtype).bits !== 4) return checkBytes(tensor.data);
  const checked = checkTensorTypes(tensor);
  return files.call((wasm, host) => host.value(wasm.packNibbles(host.hold(checked))) as Uint8Array);
}
