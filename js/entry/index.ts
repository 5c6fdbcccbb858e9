export { cast } from "./cast.js";
export { decode, decodeDelimited, encode, encodeDelimited, encodedLength } from "./codec.js";
export type { DecodeOptions, EncodeOptions } from "./codec.js";
export { dtypeInfo } from "./dtype-info.js";
export type { DTypeInfo, NumericArrayType } from "./dtype-info.js";
export { escapeControls, TensorProtoError } from "./runtime/errors.js";
export type { ErrorCode } from "./generated/tables.js";
export { inspect, listFields, locate } from "./inspect.js";
export type { FieldSpan, Inspection, StoredElement } from "./inspect.js";
export { fromImage, toImage } from "./interop/image.js";
export type { Pixels, RgbaImage } from "./interop/image.js";
export { fromNdarray, toNdarray } from "./interop/ndarray.js";
export type { NdarrayFields } from "./interop/ndarray.js";
export { fromTfjs, toTfjs } from "./interop/tfjs.js";
export type { Tfjs, TfjsTensor } from "./interop/tfjs.js";
export { concat, reshape, stack } from "./join.js";
export {
  assemble,
  decodeSlice,
  encodeSlice,
  formatSlice,
  intersectSlices,
  parseSlice,
  resolveSlice,
  slice,
  sliceShape,
} from "./slices.js";
export type { Part, ResolvedSlice } from "./slices.js";
export { decodeStrings, encodeStrings } from "./strings.js";
export { checkTensor, decodeTensorInfo, encodeTensorInfo } from "./tensor-info.js";
export type { Problem, TensorEncoding, TensorInfo, TypeSpec } from "./tensor-info.js";
export { tensor } from "./tensor.js";
export type { Complex, TensorOptions, TensorValues } from "./tensor.js";
export { toArray } from "./to-array.js";
export type { ElementOf, Nested } from "./to-array.js";
export type {
  Bytes,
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
  Variant,
  Warning,
} from "./runtime/types.js";
export { compare, difference, equals, format, formatElements, stats } from "./values.js";
export type { Comparison, FormatOptions, Stats, Tolerance } from "./values.js";
export { unpackVariant } from "./variants.js";
export type { UnpackedList, UnpackedRagged, UnpackedVariant } from "./variants.js";
