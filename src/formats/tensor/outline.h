// How a TensorProto, a TensorInfo and a TensorSliceProto are recognised.
#pragma once

#include "listing/outline.h"
#include "tensorflow/tensor.pb.h"
#include "tensorflow/tensor_info.pb.h"
#include "tensorflow/tensor_slice.pb.h"

namespace tensorproto::outline {

namespace tf = tensorflow;

inline constexpr std::array kDim = {Varint(tf::TensorShapeProto::Dim::kSizeFieldNumber),
                                    Text(tf::TensorShapeProto::Dim::kNameFieldNumber)};
inline constexpr std::array kShape = {Message(tf::TensorShapeProto::kDimFieldNumber, kDim),
                                      Varint(tf::TensorShapeProto::kUnknownRankFieldNumber)};

// Almost any field fits a tensor, so it takes two of its dtype, its shape and its values to tell
// one.
inline constexpr int kEvidenceOfTensor = 2;
inline constexpr std::array kTensor = {
    Varint(tf::TensorProto::kDtypeFieldNumber).Telling(),
    Message(tf::TensorProto::kTensorShapeFieldNumber, kShape).Telling(),
    Varint(tf::TensorProto::kVersionNumberFieldNumber),
    Bytes(tf::TensorProto::kTensorContentFieldNumber).Telling(),
    Numbers(tf::TensorProto::kFloatValFieldNumber).Telling(),
    Numbers(tf::TensorProto::kDoubleValFieldNumber).Telling(),
    Numbers(tf::TensorProto::kIntValFieldNumber).Telling(),
    Bytes(tf::TensorProto::kStringValFieldNumber).Telling(),
    Numbers(tf::TensorProto::kScomplexValFieldNumber).Telling(),
    Numbers(tf::TensorProto::kInt64ValFieldNumber).Telling(),
    Numbers(tf::TensorProto::kBoolValFieldNumber).Telling(),
    Numbers(tf::TensorProto::kDcomplexValFieldNumber).Telling(),
    Numbers(tf::TensorProto::kHalfValFieldNumber).Telling(),
    Bytes(tf::TensorProto::kResourceHandleValFieldNumber).Telling(),
    Bytes(tf::TensorProto::kVariantValFieldNumber).Telling(),
    Numbers(tf::TensorProto::kUint32ValFieldNumber).Telling(),
    Numbers(tf::TensorProto::kUint64ValFieldNumber).Telling(),
    Bytes(tf::TensorProto::kFloat8ValFieldNumber).Telling(),
};
// Inside another message, what has no dtype is more likely something else than a broken tensor.
inline constexpr std::array kInnerTensor = [] {
  std::array fields = kTensor;
  fields[0] = fields[0].Required();
  return fields;
}();
inline constexpr std::array kTensorEntry = MapOf(kInnerTensor);

inline constexpr std::array kCooSparse = {
    Text(tf::TensorInfo::CooSparse::kValuesTensorNameFieldNumber).Telling(),
    Text(tf::TensorInfo::CooSparse::kIndicesTensorNameFieldNumber),
    Text(tf::TensorInfo::CooSparse::kDenseShapeTensorNameFieldNumber)};
inline constexpr std::array kTypeSpec = {
    Varint(tf::TypeSpecProto::kTypeSpecClassFieldNumber).Telling(),
    Bytes(tf::TypeSpecProto::kTypeStateFieldNumber).Telling(),
    Text(tf::TypeSpecProto::kTypeSpecClassNameFieldNumber),
    Varint(tf::TypeSpecProto::kNumFlatComponentsFieldNumber)};
inline constexpr std::array kCompositeTensor = {
    Message(tf::TensorInfo::CompositeTensor::kTypeSpecFieldNumber, kTypeSpec),
    Bytes(tf::TensorInfo::CompositeTensor::kComponentsFieldNumber)};
inline constexpr std::array kTensorInfo = {
    Text(tf::TensorInfo::kNameFieldNumber).Telling(),
    Varint(tf::TensorInfo::kDtypeFieldNumber).Telling(),
    Message(tf::TensorInfo::kTensorShapeFieldNumber, kShape).Telling(),
    Message(tf::TensorInfo::kCooSparseFieldNumber, kCooSparse),
    Message(tf::TensorInfo::kCompositeTensorFieldNumber, kCompositeTensor),
};

inline constexpr std::array kExtent = {Varint(tf::TensorSliceProto::Extent::kStartFieldNumber),
                                       Varint(tf::TensorSliceProto::Extent::kLengthFieldNumber)};
inline constexpr std::array kTensorSlice = {
    Message(tf::TensorSliceProto::kExtentFieldNumber, kExtent).Telling()};

}  // namespace tensorproto::outline
