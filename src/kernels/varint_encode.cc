// Each value is spread into 7-bit groups and stored whole; the output then advances by its true
// length, so that no branch depends on it.
#include "kernels/varint_encode.h"

#include <array>
#include <cstring>

#include "kernels/integers.h"
#include "wire/varint.h"

namespace tensorproto {
namespace {

constexpr size_t kBlock = 256;

// The continuation bits in the first eight bytes of a varint of each length.
constexpr auto kContinuationBits = [] {
  std::array<uint64_t, kMaxVarintBytes + 1> table{};
  for (size_t length = 2; length < table.size(); ++length)
    table[length] = table[length - 1] << 8 | 0x80;
  return table;
}();

uint64_t SpreadGroups(uint64_t value) {
  value = (value & 0x000000000fffffff) | (value << 4 & 0x0fffffff00000000);
  value = (value & 0x00003fff00003fff) | (value << 2 & 0x3fff00003fff0000);
  return (value & 0x007f007f007f007f) | (value << 1 & 0x7f007f007f007f00);
}

}  // namespace

size_t VarintsSize(ArrayType type, const uint8_t* values, size_t count) {
  std::array<int64_t, kBlock> block;
  size_t size = 0;
  for (size_t at = 0; at < count; at += kBlock) {
    const size_t n = std::min(kBlock, count - at);
    LoadIntegers(type, values + at * ArrayWidth(type), n, block.data());
    for (size_t i = 0; i < n; ++i) size += VarintSize(block[i]);
  }
  return size;
}

size_t EncodeVarints(ArrayType type, const uint8_t* values, size_t count, uint8_t* out) {
  std::array<int64_t, kBlock> block;
  uint8_t* to = out;
  for (size_t at = 0; at < count; at += kBlock) {
    const size_t n = std::min(kBlock, count - at);
    LoadIntegers(type, values + at * ArrayWidth(type), n, block.data());
    for (size_t i = 0; i < n; ++i) {
      const auto value = static_cast<uint64_t>(block[i]);
      const size_t length = VarintSize(value);
      const uint64_t head = SpreadGroups(value) | kContinuationBits[length];
      // The value's top bit is also the ninth byte's continuation bit, and a tenth byte is
      // always 1.
      const auto tail = static_cast<uint16_t>(value >> 56 | 0x100);
      std::memcpy(to, &head, sizeof head);
      std::memcpy(to + sizeof head, &tail, sizeof tail);
      to += length;
    }
  }
  return static_cast<size_t>(to - out);
}

}  // namespace tensorproto
