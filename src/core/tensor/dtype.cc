#include "core/tensor/dtype.h"

#include <algorithm>
#include <array>

#include "tensorflow/tensor.pb.h"

namespace tensorproto {
namespace {

using enum SmallFloat::Specials;

constexpr std::array kDTypes = {
#define TP_DTYPE(number, name, kind, array, field, bits, is_quantized, numpy_kind, ...) \
  DType{name, tensorflow::number, Kind::kind, ArrayType::array, field,                  \
        bits, is_quantized,       numpy_kind, __VA_ARGS__},
#include "core/tensor/dtypes.def"
#undef TP_DTYPE
};

constexpr bool IsNumberedByPlace(const DType& dtype) {
  return dtype.number == &dtype - kDTypes.data() + 1;
}

constexpr bool HasFittingLayout(const DType& dtype) {
  const int stated = dtype.small_float.exponent_bits + dtype.small_float.mantissa_bits;
  return stated == (dtype.kind == Kind::kSmallFloat ? dtype.bits - 1 : 0);
}

static_assert(std::ranges::all_of(kDTypes, IsNumberedByPlace));
static_assert(std::ranges::all_of(kDTypes, HasFittingLayout),
              "a small float must state its layout");

using Proto = tensorflow::TensorProto;
using enum WireType;

struct FieldRow {
  TensorField field;
  int number;  // This is the schema's.
  FieldInfo info;
};

constexpr std::array<FieldRow, kFieldCount - 1> kFieldRows = {{
    {kDTypeField, Proto::kDtypeFieldNumber, {"dtype", kVarint, 0}},
    {kTensorShape, Proto::kTensorShapeFieldNumber, {"tensor_shape", kDelimited, 0}},
    {kVersionNumber, Proto::kVersionNumberFieldNumber, {"version_number", kVarint, 0}},
    {kTensorContent, Proto::kTensorContentFieldNumber, {"tensor_content", kDelimited, 1}},
    {kFloatVal, Proto::kFloatValFieldNumber, {"float_val", kFixed32, 4}},
    {kDoubleVal, Proto::kDoubleValFieldNumber, {"double_val", kFixed64, 8}},
    {kIntVal, Proto::kIntValFieldNumber, {"int_val", kVarint, 0}},
    {kStringVal, Proto::kStringValFieldNumber, {"string_val", kDelimited, 0}},
    {kScomplexVal, Proto::kScomplexValFieldNumber, {"scomplex_val", kFixed32, 4}},
    {kInt64Val, Proto::kInt64ValFieldNumber, {"int64_val", kVarint, 0}},
    {kBoolVal, Proto::kBoolValFieldNumber, {"bool_val", kVarint, 0}},
    {kDcomplexVal, Proto::kDcomplexValFieldNumber, {"dcomplex_val", kFixed64, 8}},
    {kHalfVal, Proto::kHalfValFieldNumber, {"half_val", kVarint, 0}},
    {kResourceHandleVal,
     Proto::kResourceHandleValFieldNumber,
     {"resource_handle_val", kDelimited, 0}},
    {kVariantVal, Proto::kVariantValFieldNumber, {"variant_val", kDelimited, 0}},
    {kUint32Val, Proto::kUint32ValFieldNumber, {"uint32_val", kVarint, 0}},
    {kUint64Val, Proto::kUint64ValFieldNumber, {"uint64_val", kVarint, 0}},
    {kFloat8Val, Proto::kFloat8ValFieldNumber, {"float8_val", kDelimited, 1}},
}};

static_assert(std::ranges::all_of(kFieldRows, [](const FieldRow& row) {
  return row.field == row.number && row.field == &row - kFieldRows.data() + 1;
}));

}  // namespace

const FieldInfo& InfoOf(uint32_t number) { return kFieldRows[number - 1].info; }

const DType* FindDType(int32_t number) {
  return number >= 1 && number <= std::ssize(kDTypes) ? &kDTypes[number - 1] : nullptr;
}

std::string DTypeName(int32_t number) {
  const bool is_ref = number > kRefOffset;
  const DType* dtype = FindDType(is_ref ? number - kRefOffset : number);
  return dtype == nullptr ? "" : Format(is_ref ? "{}_ref" : "{}", {dtype->name});
}

}  // namespace tensorproto
