// How a TensorProto, a TensorInfo and a TensorSliceProto are recognised.
#pragma once

#include "formats/common/outline.h"

namespace tensorproto::outline {

inline constexpr std::array kDim = {Varint(1, "size"), Text(2, "name")};
inline constexpr std::array kShape = {Message(2, "dim", kDim), Varint(3, "unknown_rank")};

// Almost any field fits a tensor, so it takes two of its dtype, its shape and its values to tell
// one.
inline constexpr int kEvidenceOfTensor = 2;
inline constexpr std::array kTensor = {
    Varint(1, "dtype").Telling(),         Message(2, "tensor_shape", kShape).Telling(),
    Varint(3, "version_number"),          Bytes(4, "tensor_content").Telling(),
    Numbers(5, "float_val").Telling(),    Numbers(6, "double_val").Telling(),
    Numbers(7, "int_val").Telling(),      Bytes(8, "string_val").Telling(),
    Numbers(9, "scomplex_val").Telling(), Numbers(10, "int64_val").Telling(),
    Numbers(11, "bool_val").Telling(),    Numbers(12, "dcomplex_val").Telling(),
    Numbers(13, "half_val").Telling(),    Bytes(14, "resource_handle_val").Telling(),
    Bytes(15, "variant_val").Telling(),   Numbers(16, "uint32_val").Telling(),
    Numbers(17, "uint64_val").Telling(),  Bytes(18, "float8_val").Telling(),
};
// Inside another message, what has no dtype is more likely something else than a broken tensor.
inline constexpr std::array kInnerTensor = [] {
  std::array fields = kTensor;
  fields[0] = fields[0].Required();
  return fields;
}();
inline constexpr std::array kTensorEntry = MapOf(kInnerTensor);

inline constexpr std::array kCooSparse = {Text(1, "values_tensor_name").Telling(),
                                          Text(2, "indices_tensor_name"),
                                          Text(3, "dense_shape_tensor_name")};
inline constexpr std::array kTypeSpec = {
    Varint(1, "type_spec_class").Telling(), Bytes(2, "type_state").Telling(),
    Text(3, "type_spec_class_name"), Varint(4, "num_flat_components")};
inline constexpr std::array kCompositeTensor = {Message(1, "type_spec", kTypeSpec),
                                                Bytes(2, "components")};
inline constexpr std::array kTensorInfo = {
    Text(1, "name").Telling(),
    Varint(2, "dtype").Telling(),
    Message(3, "tensor_shape", kShape).Telling(),
    Message(4, "coo_sparse", kCooSparse),
    Message(5, "composite_tensor", kCompositeTensor),
};

inline constexpr std::array kExtent = {Varint(1, "start"), Varint(2, "length")};
inline constexpr std::array kTensorSlice = {Message(1, "extent", kExtent).Telling()};

}  // namespace tensorproto::outline
