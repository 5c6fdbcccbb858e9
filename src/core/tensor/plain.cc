#include "core/tensor/plain.h"

#include <cstring>

#include "core/tensor/field_numbers.h"

namespace tensorproto {
namespace {

constexpr uint32_t TagOf(uint32_t field, WireType type = WireType::kDelimited) {
  return field << 3 | static_cast<uint32_t>(type);
}

constexpr uint8_t kDTypeTag = TagOf(kDTypeField, WireType::kVarint);
constexpr uint8_t kShapeTag = TagOf(kTensorShape);
constexpr uint8_t kDimTag = TagOf(kShapeDim);
constexpr uint8_t kSizeTag = TagOf(kDimSize, WireType::kVarint);

// A length of two bytes holds no more.
constexpr size_t kMaxShort = (1 << 14) - 1;

// The bytes in a tensor; 0 if it is empty or too large, or its values need checking.
size_t DataSize(const DType* dtype, const uint32_t* shape, size_t rank) {
  if (dtype == nullptr || !dtype->is_numeric() || dtype->has_spare_bits()) return 0;
  uint64_t size = dtype->width();
  for (size_t axis = 0; axis < rank && size <= kMaxShort; ++axis) size *= shape[axis];
  return size <= kMaxShort ? size : 0;
}

bool HasFixedField(const DType& dtype) {
  return dtype.kind == Kind::kFloat || dtype.kind == Kind::kComplex;
}

// A varint of one or two bytes; any longer one reads as too large.
uint32_t TakeShort(const uint8_t*& at) {
  const uint32_t first = *at++;
  return first < 0x80 ? first : (first & 0x7f) | *at++ << 7;
}

void Copy(const uint8_t* from, size_t size, uint8_t* to) {
  for (size_t at = 0; at < size; at += 32) std::memcpy(to + at, from + at, 32);
}

}  // namespace

bool FindPlain(const uint8_t* message, size_t size, PlainLayout* layout) {
  const uint8_t* at = message;
  if (at[0] != kDTypeTag || at[2] != kShapeTag || at[3] >= 0x80 || 4U + at[3] > size) return false;
  const DType* dtype = layout->dtype = FindDType(at[1]);
  const uint8_t* shape_end = at + 4 + at[3];
  at += 4;
  size_t rank = 0;
  for (; at < shape_end; ++rank) {
    if (rank == kMaxPlainRank || at[0] != kDimTag || at[2] != kSizeTag) return false;
    const uint8_t* dim_end = at + 2 + at[1];
    at += 3;
    layout->shape[rank] = TakeShort(at);
    if (at != dim_end) return false;
  }
  layout->rank = rank;
  layout->size = DataSize(dtype, layout->shape.data(), rank);
  if (at != shape_end || layout->size == 0) return false;
  const uint32_t tag = *at++;
  if (tag != TagOf(kTensorContent) && !(HasFixedField(*dtype) && tag == TagOf(dtype->field)))
    return false;
  const uint32_t length = TakeShort(at);
  layout->offset = at - message;
  return length == layout->size && layout->offset + length == size;
}

bool DecodePlain(Tray& tray, size_t size) {
  PlainLayout layout;
  if (size > Tray::kMaxBytes || !FindPlain(tray.message.data(), size, &layout)) return false;
  tray.dtype = layout.dtype->number;
  tray.length = layout.size / layout.dtype->width() * layout.dtype->parts();
  tray.rank = layout.rank;
  tray.shape = layout.shape;
  Copy(&tray.message[layout.offset], layout.size, tray.data.data());
  return true;
}

size_t EncodePlain(Tray& tray, Storage storage) {
  const DType* dtype = FindDType(static_cast<int32_t>(tray.dtype));
  const size_t bytes =
      tray.rank <= Tray::kMaxRank ? DataSize(dtype, tray.shape.data(), tray.rank) : 0;
  if (bytes == 0 || bytes > Tray::kMaxBytes ||
      tray.length != bytes / dtype->width() * dtype->parts())
    return 0;
  if (storage == Storage::kCompact || (storage == Storage::kFields && !HasFixedField(*dtype)))
    return 0;
  uint8_t* const message = tray.message.data();
  uint8_t* at = message + 4;
  for (size_t axis = 0; axis < tray.rank; ++axis) {
    const size_t size = WriteVarint(tray.shape[axis], at + 3);
    at[0] = kDimTag;
    at[1] = 1 + size;
    at[2] = kSizeTag;
    at += 3 + size;
  }
  message[0] = kDTypeTag;
  message[1] = dtype->number;
  message[2] = kShapeTag;
  message[3] = at - message - 4;
  *at++ = TagOf(storage == Storage::kFields ? dtype->field : kTensorContent);
  at += WriteVarint(bytes, at);
  Copy(tray.data.data(), bytes, at);
  return static_cast<size_t>(at - message) + bytes;
}

}  // namespace tensorproto
