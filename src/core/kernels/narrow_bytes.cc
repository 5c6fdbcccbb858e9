// Plain loops without early exits, which the compiler vectorises.
#include "core/kernels/narrow_bytes.h"

namespace tensorproto {

size_t FindOutOfRange(const uint8_t* bytes, size_t size, IntegerFormat format) {
  const auto bias = static_cast<uint8_t>(format.is_signed ? 1 << (format.bits - 1) : 0);
  const auto biased = [=](size_t i) { return static_cast<uint8_t>(bytes[i] + bias); };
  uint8_t seen = 0;
  for (size_t i = 0; i < size; ++i) seen |= biased(i);
  if (seen >> format.bits == 0) return size;
  size_t first = 0;
  while (biased(first) >> format.bits == 0) ++first;
  return first;
}

bool KeepLowBits(uint8_t* bytes, size_t size, IntegerFormat format) {
  const auto low = static_cast<uint8_t>((1 << format.bits) - 1);
  const auto sign = static_cast<uint8_t>(format.is_signed ? 1 << (format.bits - 1) : 0);
  uint8_t stray = 0;
  for (size_t i = 0; i < size; ++i) {
    const uint8_t byte = bytes[i];
    const auto value = static_cast<uint8_t>(((byte & low) ^ sign) - sign);
    stray |= byte == value ? 0 : byte & ~low;
    bytes[i] = value;
  }
  return stray != 0;
}

}  // namespace tensorproto
