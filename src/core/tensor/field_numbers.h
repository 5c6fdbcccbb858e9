// The numbers of the fields of the messages inside a TensorProto, from the schema in proto/.
#pragma once

#include <cstdint>

#include "tensorflow/tensor.pb.h"

namespace tensorproto {

enum ShapeField : uint8_t {
  kShapeDim = tensorflow::TensorShapeProto::kDimFieldNumber,
  kShapeUnknownRank = tensorflow::TensorShapeProto::kUnknownRankFieldNumber,
};

enum DimField : uint8_t {
  kDimSize = tensorflow::TensorShapeProto::Dim::kSizeFieldNumber,
  kDimName = tensorflow::TensorShapeProto::Dim::kNameFieldNumber,
};

enum VariantField : uint8_t {
  kVariantTypeName = tensorflow::VariantTensorDataProto::kTypeNameFieldNumber,
  kVariantMetadata = tensorflow::VariantTensorDataProto::kMetadataFieldNumber,
  kVariantTensors = tensorflow::VariantTensorDataProto::kTensorsFieldNumber,
};

enum HandleField : uint8_t {
  kHandleDevice = tensorflow::ResourceHandleProto::kDeviceFieldNumber,
  kHandleContainer = tensorflow::ResourceHandleProto::kContainerFieldNumber,
  kHandleName = tensorflow::ResourceHandleProto::kNameFieldNumber,
  kHandleHashCode = tensorflow::ResourceHandleProto::kHashCodeFieldNumber,
  kHandleMaybeTypeName = tensorflow::ResourceHandleProto::kMaybeTypeNameFieldNumber,
  kHandlePart = tensorflow::ResourceHandleProto::kDtypesAndShapesFieldNumber,
};

enum HandlePartField : uint8_t {
  kPartDType = tensorflow::ResourceHandleProto::DtypeAndShape::kDtypeFieldNumber,
  kPartShape = tensorflow::ResourceHandleProto::DtypeAndShape::kShapeFieldNumber,
};

}  // namespace tensorproto
