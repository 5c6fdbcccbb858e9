export { cast } from "../core/cast.js";
export { decode, decodeDelimited, encode, encodeDelimited, encodedLength } from "../core/codec.js";
export type { DecodeOptions, EncodeOptions } from "../core/options.js";
export { dtypeInfo } from "../core/dtype-info.js";
export type { DTypeInfo, NumericArrayType } from "../core/dtype-info.js";
export { TensorProtoError } from "../base/errors.js";
export type { ErrorCode } from "../generated/tables.js";
export { inspect, listFields, locate } from "../core/inspect.js";
export type { FieldSpan, Inspection, StoredElement } from "../core/inspect.js";
export { fromImage, toImage } from "../ops/image.js";
export type { FromImageOptions, Pixels, RgbaImage, ToImageOptions } from "../ops/image.js";
export { fromNdarray, toNdarray } from "../ops/ndarray.js";
export type { NdarrayFields } from "../ops/ndarray.js";
export { fromTfjs, toTfjs } from "../ops/tfjs.js";
export type { Tfjs, TfjsTensor } from "../ops/tfjs.js";
export { argmax, topK } from "../ops/rank.js";
export type { ArgmaxOptions } from "../ops/rank.js";
export { at, slice, transpose } from "../ops/select.js";
export { concat, reshape, stack } from "../ops/join.js";
export {
  assemble,
  decodeSlice,
  encodeSlice,
  formatSlice,
  intersectSlices,
  parseSlice,
  resolveSlice,
  sliceShape,
} from "../core/slices.js";
export type { Part, ResolvedSlice } from "../core/slices.js";
export { decodeStrings, encodeStrings } from "../core/strings.js";
export { checkTensor } from "../core/check-tensor.js";
export type { Problem } from "../core/check-tensor.js";
export { decodeTensorInfo, encodeTensorInfo } from "../core/tensor-info.js";
export type { TensorEncoding, TensorInfo, TypeSpec } from "../core/tensor-info.js";
export { tensor } from "../core/tensor.js";
export type { TensorOptions, TensorValues } from "../core/tensor.js";
export { toArray } from "../core/to-array.js";
export type { ElementOf, Nested } from "../core/to-array.js";
export type {
  Bytes,
  Complex,
  DataOf,
  DType,
  NumericArray,
  NumericDType,
  PackedStrings,
  PartialShape,
  ResourceHandle,
  Slice,
  SliceLike,
  StatedDType,
  Tensor,
  TensorLike,
  Variant,
  Warning,
} from "../base/types.js";
export { compare, difference, equals, format, formatElements, stats } from "../ops/values.js";
export type { Comparison, FormatOptions, Stats, Tolerance } from "../ops/values.js";
export { unpackVariant } from "../core/variants.js";
export type { UnpackedRagged } from "../core/variant-parts.js";
export type { UnpackedList, UnpackedVariant } from "../core/variants.js";
