#include "formats/hdf5/types.h"

#include <array>

#include "core/base/limits.h"
#include "tensorflow/types.pb.h"

namespace tensorproto::hdf5 {
namespace {

using enum tensorflow::DataType;
using tensorflow::DataType;

enum class Class : uint8_t {
  kInteger,
  kFloat,
  kTime,
  kString,
  kBitField,
  kOpaque,
  kCompound,
  kReference,
  kEnum,
  kVariableLength,
  kArray,
  kComplex,
};

constexpr std::array kClassNames = {"integer",   "float",           "time",     "string",
                                    "bit field", "opaque",          "compound", "reference",
                                    "enum",      "variable-length", "array",    "complex"};

struct Prefix {
  Class kind;
  uint64_t version;
  uint64_t flags;
  uint64_t size;
};

Prefix ReadPrefix(Cursor& message) {
  const uint64_t first = message.Number(1);
  return {static_cast<Class>(first & 0x0f), first >> 4, message.Number(3), message.Number(4)};
}

bool UsesAllBits(Cursor& message, uint64_t size) {
  const uint64_t offset = message.Number(2);
  return message.Number(2) == 8 * size && offset == 0;
}

DataType ReadInteger(Cursor& message, const Prefix& prefix) {
  constexpr std::array kSigned = {DT_INT8, DT_INT16, DT_INT32, DT_INT64};
  constexpr std::array kUnsigned = {DT_UINT8, DT_UINT16, DT_UINT32, DT_UINT64};
  const size_t order = Log2(prefix.size);
  if (!UsesAllBits(message, prefix.size) || order > 3 || prefix.size != 1u << order)
    return DT_INVALID;
  const bool is_signed = prefix.kind == Class::kInteger && (prefix.flags & 0x08) != 0;
  return (is_signed ? kSigned : kUnsigned)[order];
}

DataType ReadFloat(Cursor& message, const Prefix& prefix) {
  struct Form {
    DataType dtype;
    uint64_t size;
    uint64_t exponent_bits;
  };
  constexpr std::array<Form, 4> kForms = {
      {{DT_HALF, 2, 5}, {DT_BFLOAT16, 2, 8}, {DT_FLOAT, 4, 8}, {DT_DOUBLE, 8, 11}}};
  constexpr uint64_t kVaxOrder = 0x40;
  const bool is_whole = UsesAllBits(message, prefix.size);
  const uint64_t exponent_at = message.Number(1);
  const uint64_t exponent_bits = message.Number(1);
  const uint64_t mantissa_at = message.Number(1);
  const uint64_t mantissa_bits = message.Number(1);
  const uint64_t bias = message.Number(4);
  const bool is_ieee = is_whole && (prefix.flags & kVaxOrder) == 0 && mantissa_at == 0 &&
                       exponent_at == mantissa_bits &&
                       1 + exponent_bits + mantissa_bits == 8 * prefix.size;
  for (const Form& form : kForms) {
    if (form.size != prefix.size || form.exponent_bits != exponent_bits) continue;
    if (is_ieee && bias == (1u << (exponent_bits - 1)) - 1) return form.dtype;
  }
  return DT_INVALID;
}

// An integer or a float, alone or as a part of another type.
DataType ReadNumber(Cursor& message, const Prefix& prefix, Type* type) {
  type->is_big_endian = (prefix.flags & 1) != 0 && prefix.size > 1;
  if (prefix.kind == Class::kFloat) return ReadFloat(message, prefix);
  const bool is_integer = prefix.kind == Class::kInteger || prefix.kind == Class::kBitField;
  return is_integer ? ReadInteger(message, prefix) : DT_INVALID;
}

std::string_view ReadMemberName(Cursor& message, const Prefix& prefix) {
  const std::string_view name = message.Name();
  if (prefix.version < 3) message.Skip(PaddedTo8(name.size() + 1) - name.size() - 1);
  return name;
}

// h5py writes a bool as an enum. Any other is read as its numbers.
DataType ReadEnum(Cursor& message, const Prefix& prefix, Type* type) {
  const DataType base = ReadNumber(message, ReadPrefix(message), type);
  if (base == DT_INVALID || prefix.size != 1 || (prefix.flags & 0xffff) != 2) return base;
  const bool is_bool = ReadMemberName(message, prefix) == "FALSE" &&
                       ReadMemberName(message, prefix) == "TRUE" && message.Number(2) == 0x0100;
  return is_bool ? DT_BOOL : base;
}

DataType ComplexOf(DataType part) {
  return part == DT_FLOAT ? DT_COMPLEX64 : part == DT_DOUBLE ? DT_COMPLEX128 : DT_INVALID;
}

// h5py writes a complex number as a compound of "r" and "i".
DataType ReadCompound(Cursor& message, const Prefix& prefix, Type* type) {
  if ((prefix.flags & 0xffff) != 2) return DT_INVALID;
  const auto read_part = [&](std::string_view name, uint64_t offset, Type* part) {
    if (ReadMemberName(message, prefix) != name) return DT_INVALID;
    if (message.Number(prefix.version < 3 ? 4 : WidthFor(prefix.size)) != offset) return DT_INVALID;
    if (prefix.version == 1) message.Skip(28);  // The shape that a member could once have.
    return ReadNumber(message, ReadPrefix(message), part);
  };
  Type second;
  const DataType real = read_part("r", 0, type);
  const bool is_pair = real != DT_INVALID && read_part("i", prefix.size / 2, &second) == real;
  return is_pair && second.is_big_endian == type->is_big_endian ? ComplexOf(real) : DT_INVALID;
}

DataType ReadDType(Cursor& message, const Prefix& prefix, Type* type) {
  switch (prefix.kind) {
    case Class::kString:
      type->padding = static_cast<Padding>(prefix.flags & 0x0f);
      return DT_STRING;
    case Class::kVariableLength:
      type->item_size = ReadPrefix(message).size;
      return (prefix.flags & 0x0f) == 1 ? DT_STRING : DT_INVALID;
    case Class::kEnum:
      return ReadEnum(message, prefix, type);
    case Class::kCompound:
      return ReadCompound(message, prefix, type);
    case Class::kComplex: {
      constexpr uint64_t kTwoLikePartsOnAxes = 1;
      if (prefix.flags != kTwoLikePartsOnAxes) return DT_INVALID;
      return ComplexOf(ReadNumber(message, ReadPrefix(message), type));
    }
    default:
      return ReadNumber(message, prefix, type);
  }
}

}  // namespace

Status ReadType(Cursor message, Type* type) {
  const Prefix prefix = ReadPrefix(message);
  type->size = prefix.size;
  type->is_opaque = prefix.kind == Class::kOpaque;
  const DType* dtype = FindDType(ReadDType(message, prefix, type));
  if (dtype != nullptr && (!dtype->is_numeric() || dtype->width() == prefix.size)) {
    type->dtype = dtype;
  } else {
    const auto kind = static_cast<size_t>(prefix.kind);
    type->is_big_endian = false;
    type->name = Format(
        "{} values of {}",
        {kind < kClassNames.size() ? kClassNames[kind] : "unknown", Plural(prefix.size, "byte")});
  }
  return prefix.size == 0 ? Damaged("a datatype") : message.Check("a datatype");
}

Status ReadSpace(Cursor message, Space* space) {
  constexpr uint64_t kNull = 2, kMaxAxes = 32;
  const uint64_t version = message.Number(1);
  const uint64_t rank = message.Number(1);
  const bool has_limits = (message.Number(1) & 1) != 0;
  if (version == 1) {
    message.Skip(5);
  } else if (message.Number(1) == kNull) {
    return {};
  }
  if (version == 0 || version > 2 || rank > kMaxAxes) return Damaged("a dataspace");
  Shape& shape = space->shape.emplace();
  space->count = 1;
  for (uint64_t axis = 0; axis < rank; ++axis) {
    const uint64_t size = message.Length();
    space->count = Times(space->count, size);
    if (size > kMaxSafeInteger || space->count > kMaxSafeInteger) return Damaged("a dataspace");
    shape.push_back(static_cast<int64_t>(size));
  }
  for (const int64_t size : shape) space->limits.push_back(has_limits ? message.Limit() : size);
  return message.Check("a dataspace");
}

}  // namespace tensorproto::hdf5
