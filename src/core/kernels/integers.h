// Moves integers of any width to and from 64 bits, so that the code above is written once.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/base/host.h"

namespace tensorproto {

constexpr size_t ArrayWidth(ArrayType type) {
  if (type >= ArrayType::kFloat32) return type == ArrayType::kFloat32 ? 4 : 8;
  return size_t{1} << (static_cast<int>(type) / 2);
}

// Signed types are sign-extended. A uint64 keeps its bits.
void LoadIntegers(ArrayType type, const uint8_t* from, size_t count, int64_t* to);

// Keeps the low `width` bytes of each value.
void StoreIntegers(const int64_t* from, size_t count, size_t width, uint8_t* to);

}  // namespace tensorproto
