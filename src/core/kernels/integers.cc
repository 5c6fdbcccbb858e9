#include "core/kernels/integers.h"

#include <cstring>

namespace tensorproto {
namespace {

template <typename T>
void Load(const uint8_t* from, size_t count, int64_t* to) {
  for (size_t i = 0; i < count; ++i) {
    T value;
    std::memcpy(&value, from + i * sizeof value, sizeof value);
    to[i] = value;  // NOLINT(bugprone-signed-char-misuse): int8_t is a number here.
  }
}

template <size_t kWidth>
void Store(const int64_t* from, size_t count, uint8_t* to) {
  for (size_t i = 0; i < count; ++i) std::memcpy(to + i * kWidth, &from[i], kWidth);
}

}  // namespace

void LoadIntegers(ArrayType type, const uint8_t* from, size_t count, int64_t* to) {
  switch (type) {
    case ArrayType::kUint8:
      return Load<uint8_t>(from, count, to);
    case ArrayType::kInt8:
      return Load<int8_t>(from, count, to);
    case ArrayType::kUint16:
      return Load<uint16_t>(from, count, to);
    case ArrayType::kInt16:
      return Load<int16_t>(from, count, to);
    case ArrayType::kUint32:
      return Load<uint32_t>(from, count, to);
    case ArrayType::kInt32:
      return Load<int32_t>(from, count, to);
    default:
      return Load<int64_t>(from, count, to);
  }
}

void StoreIntegers(const int64_t* from, size_t count, size_t width, uint8_t* to) {
  switch (width) {
    case 1:
      return Store<1>(from, count, to);
    case 2:
      return Store<2>(from, count, to);
    case 4:
      return Store<4>(from, count, to);
    default:
      return Store<8>(from, count, to);
  }
}

}  // namespace tensorproto
