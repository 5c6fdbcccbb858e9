#include "core/tensor/dtype.h"

#include <algorithm>
#include <array>

#include "tensorflow/types.pb.h"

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

constexpr std::array<FieldInfo, kFieldCount - 1> kFields = {{
    {"dtype", WireType::kVarint, 0},
    {"tensor_shape", WireType::kDelimited, 0},
    {"version_number", WireType::kVarint, 0},
    {"tensor_content", WireType::kDelimited, 1},
    {"float_val", WireType::kFixed32, 4},
    {"double_val", WireType::kFixed64, 8},
    {"int_val", WireType::kVarint, 0},
    {"string_val", WireType::kDelimited, 0},
    {"scomplex_val", WireType::kFixed32, 4},
    {"int64_val", WireType::kVarint, 0},
    {"bool_val", WireType::kVarint, 0},
    {"dcomplex_val", WireType::kFixed64, 8},
    {"half_val", WireType::kVarint, 0},
    {"resource_handle_val", WireType::kDelimited, 0},
    {"variant_val", WireType::kDelimited, 0},
    {"uint32_val", WireType::kVarint, 0},
    {"uint64_val", WireType::kVarint, 0},
    {"float8_val", WireType::kDelimited, 1},
}};

}  // namespace

const FieldInfo& InfoOf(uint32_t number) { return kFields[number - 1]; }

const DType* FindDType(int32_t number) {
  return number >= 1 && number <= std::ssize(kDTypes) ? &kDTypes[number - 1] : nullptr;
}

std::string DTypeName(int32_t number) {
  const bool is_ref = number > kRefOffset;
  const DType* dtype = FindDType(is_ref ? number - kRefOffset : number);
  return dtype == nullptr ? "" : Format(is_ref ? "{}_ref" : "{}", {dtype->name});
}

}  // namespace tensorproto
