// ONNX's TensorProto, which shares only its name with TensorFlow's.
import compile from "../generated/onnx.js";
import { checkBytes, checkTensorTypes, checkText } from "../base/check.js";
import { checkOptions } from "../base/options.js";
import { Module } from "../wasm/module.js";
import { checkDecodeOptions, type DecodeOptions } from "../core/options.js";
import type { Bytes, DType, Tensor, TensorLike } from "../base/types.js";

const onnx = /* @__PURE__ */ new Module(compile);

const DECODE_OPTIONS = { dtype: true, copy: true, strict: true, maxBytes: true } as const;

/** Decodes a serialized ONNX TensorProto as `onnx.numpy_helper.to_array` does. */
export function decodeOnnxTensor<D extends DType = DType>(
  bytes: Bytes,
  options?: Pick<DecodeOptions<D>, "dtype" | "copy" | "strict" | "maxBytes">,
): Tensor<D> & { name: string } {
  const { dtype, copy, strict, maxBytes } = checkDecodeOptions(options, DECODE_OPTIONS);
  const input = checkBytes(bytes);
  return onnx.call((wasm, host) =>
    wasm.decode(host.hold(input), input.length, dtype, copy, strict, maxBytes),
  ) as Tensor<D> & { name: string };
}

/** Encodes a tensor as `onnx.numpy_helper.from_array` does. By default it keeps its own `name`. */
export function encodeOnnxTensor(
  tensor: TensorLike & { name?: string },
  options?: { name?: string },
): Uint8Array<ArrayBuffer> {
  const checked = checkTensorTypes(tensor);
  const name = checkText(checkOptions(options, { name: true }).name ?? tensor.name ?? "", "name");
  return onnx.call(
    (wasm, host) => host.value(wasm.encode(host.hold(checked), name)) as Uint8Array<ArrayBuffer>,
  );
}
