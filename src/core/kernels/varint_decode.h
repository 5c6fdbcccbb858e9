// Decodes packed varints to integers of their final width.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorproto {

// The integers to produce. A value outside the range keeps its low `bits` bits; with one bit, it
// becomes 1.
struct IntegerFormat {
  uint8_t bits;
  bool is_signed;

  size_t width() const { return (bits + 7) / 8; }
};

struct DecodedVarints {
  size_t consumed = 0;  // Bytes. What follows is the start of an unfinished value.
  size_t count = 0;
  bool out_of_range = false;
  bool overlong = false;  // A value has more than 10 bytes; the other members then mean nothing.
};

// The kernel works in whole vectors, so both buffers need this many spare bytes, or elements.
inline constexpr size_t kVarintSlack = 64;

// Decodes every value that ends within `size` bytes. `out` needs room for `size` elements. The
// spare bytes of `in` are overwritten.
DecodedVarints DecodeVarints(uint8_t* in, size_t size, IntegerFormat format, uint8_t* out);

}  // namespace tensorproto
