// One varint at a time. Packed runs go through kernels/.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace tensorproto {

inline constexpr size_t kMaxVarintBytes = 10;
inline constexpr size_t kMaxVarint32Bytes = 5;

// Returns the bytes used, or 0 if the varint does not end within `limit` bytes (at most 10).
inline size_t ReadVarint(const uint8_t* bytes, size_t limit, uint64_t* value) {
  uint64_t result = 0;
  for (size_t i = 0; i < limit; ++i) {
    result |= uint64_t{bytes[i] & 0x7fU} << (7 * i);
    if (bytes[i] < 0x80) {
      *value = result;
      return i + 1;
    }
  }
  return 0;
}

[[gnu::always_inline]] inline size_t WriteVarint(uint64_t value, uint8_t* to) {
  size_t size = 0;
  for (; value >= 0x80; value >>= 7) to[size++] = static_cast<uint8_t>(value | 0x80);
  to[size++] = static_cast<uint8_t>(value);
  return size;
}

[[gnu::always_inline]] inline size_t VarintSize(uint64_t value) {
  // The bit count divided by 7 and rounded up, without a division.
  return (static_cast<size_t>(std::bit_width(value | 1)) * 9 + 64) / 64;
}

// The size of a length-delimited field, tag included.
inline uint64_t DelimitedSize(uint32_t number, uint64_t payload) {
  return VarintSize(number << 3) + VarintSize(payload) + payload;
}

}  // namespace tensorproto
