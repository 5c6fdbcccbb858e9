#pragma once

#include <cstdint>
#include <string>

#include "core/base/host.h"
#include "core/kernels/small_float.h"
#include "core/wire/fields.h"

namespace tensorproto {

// The fields of TensorProto. dtype.cc holds them to the schema, whose header would slow the
// compiling of every file.
enum TensorField : uint8_t {
  kDTypeField = 1,
  kTensorShape,
  kVersionNumber,
  kTensorContent,
  kFloatVal,
  kDoubleVal,
  kIntVal,
  kStringVal,
  kScomplexVal,
  kInt64Val,
  kBoolVal,
  kDcomplexVal,
  kHalfVal,
  kResourceHandleVal,
  kVariantVal,
  kUint32Val,
  kUint64Val,
  kFloat8Val,
  kFieldCount,
};

struct FieldInfo {
  const char* name;
  WireType type;  // Of one value. Repeated numbers may also come packed.
  uint8_t width;  // Of one value, if that is fixed.
};

// `number` must be from 1 to kFieldCount - 1.
const FieldInfo& InfoOf(uint32_t number);

enum class Kind : uint8_t {
  kBool,
  kSigned,
  kUnsigned,
  kFloat,
  kSmallFloat,
  kComplex,
  kString,
  kResource,
  kVariant,
};

struct DType {
  const char* name;
  uint8_t number;
  Kind kind;
  ArrayType array;
  TensorField field;
  uint8_t bits;
  bool is_quantized;
  char numpy_kind;         // As in "<f4"; 0 if NumPy has no array for these values.
  SmallFloat small_float;  // All zero for other kinds.

  bool is_numeric() const { return kind < Kind::kString; }
  bool is_integer() const { return kind <= Kind::kUnsigned; }
  // Bytes in a numeric element.
  size_t width() const { return (bits + 7) / 8; }
  // Array entries in an element.
  size_t parts() const { return kind == Kind::kComplex ? 2 : 1; }
  // Whether some bytes are not values of this dtype: true of bool and of those below.
  bool has_spare_bits() const { return bits % 8 != 0; }
  // Whether it has 2 or 4 bits. Such values take a byte each here, and are packed in other formats.
  bool is_sub_byte() const { return bits == 2 || bits == 4; }
};

// Null unless `number` is a dtype that a tensor can have.
const DType* FindDType(int32_t number);

// A reference dtype is its base dtype plus this.
// @typescript
inline constexpr int32_t kRefOffset = 100;

// "float32" or "float32_ref"; empty for 0 and for unknown numbers.
std::string DTypeName(int32_t number);

}  // namespace tensorproto
