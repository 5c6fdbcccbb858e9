export {
  clearField,
  clone,
  create,
  equals as messageEquals,
  fromBinary,
  isFieldSet,
  isMessage,
  merge,
  mergeFromBinary,
  toBinary,
} from "@bufbuild/protobuf";
export { sizeDelimitedDecodeStream, sizeDelimitedEncode } from "@bufbuild/protobuf/wire";
export {
  ResourceHandleProtoSchema,
  ResourceHandleProto_DtypeAndShapeSchema,
} from "../messages/generated/tensorflow/resource_handle_pb.js";
export type {
  ResourceHandleProto,
  ResourceHandleProto_DtypeAndShape,
} from "../messages/generated/tensorflow/resource_handle_pb.js";
export { SignatureDefSchema } from "../messages/generated/tensorflow/signature_pb.js";
export type { SignatureDef } from "../messages/generated/tensorflow/signature_pb.js";
export {
  BoundedTensorSpecProtoSchema,
  DictValueSchema,
  ListValueSchema,
  NamedTupleValueSchema,
  NoneValueSchema,
  PairValueSchema,
  StructuredValueSchema,
  TensorSpecProtoSchema,
  TupleValueSchema,
  TypeSpecProtoSchema,
  TypeSpecProto_TypeSpecClass,
  TypeSpecProto_TypeSpecClassSchema,
} from "../messages/generated/tensorflow/struct_pb.js";
export type {
  BoundedTensorSpecProto,
  DictValue,
  ListValue,
  NamedTupleValue,
  NoneValue,
  PairValue,
  StructuredValue,
  TensorSpecProto,
  TupleValue,
  TypeSpecProto,
} from "../messages/generated/tensorflow/struct_pb.js";
export {
  TensorInfoSchema,
  TensorInfo_CompositeTensorSchema,
  TensorInfo_CooSparseSchema,
} from "../messages/generated/tensorflow/tensor_info_pb.js";
export type {
  TensorInfo,
  TensorInfo_CompositeTensor,
  TensorInfo_CooSparse,
} from "../messages/generated/tensorflow/tensor_info_pb.js";
export {
  TensorProtoSchema,
  VariantTensorDataProtoSchema,
} from "../messages/generated/tensorflow/tensor_pb.js";
export type {
  TensorProto,
  VariantTensorDataProto,
} from "../messages/generated/tensorflow/tensor_pb.js";
export {
  TensorShapeProtoSchema,
  TensorShapeProto_DimSchema,
} from "../messages/generated/tensorflow/tensor_shape_pb.js";
export type {
  TensorShapeProto,
  TensorShapeProto_Dim,
} from "../messages/generated/tensorflow/tensor_shape_pb.js";
export {
  TensorSliceProtoSchema,
  TensorSliceProto_ExtentSchema,
} from "../messages/generated/tensorflow/tensor_slice_pb.js";
export type {
  TensorSliceProto,
  TensorSliceProto_Extent,
} from "../messages/generated/tensorflow/tensor_slice_pb.js";
export { DataType, DataTypeSchema } from "../messages/generated/tensorflow/types_pb.js";
export { parseJson as messageFromJson, printJson as messageToJson } from "../messages/json.js";
export { fromJson, fromMessage, fromText, toJson, toMessage, toText } from "../messages/tensors.js";
export type { ToJsonOptions } from "../messages/tensors.js";
export { parseText as messageFromText, printText as messageToText } from "../messages/text.js";
