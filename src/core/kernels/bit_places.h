#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace tensorproto {

// For each byte, the places of its set bits, lowest first. With a popcount it turns a mask into a
// list of offsets, or into the shuffle that packs the chosen bytes together.
inline constexpr auto kBitPlaces = [] {
  std::array<std::array<uint8_t, 8>, 256> table{};
  for (size_t mask = 0; mask < table.size(); ++mask) {
    size_t found = 0;
    for (uint8_t bit = 0; bit < 8; ++bit) {
      if ((mask >> bit & 1) != 0) table[mask][found++] = bit;
    }
  }
  return table;
}();

}  // namespace tensorproto
