#include <algorithm>
#include <array>

#include "formats/zip/zip.h"

namespace tensorproto {

uint32_t Crc32(Reader& reader, uint32_t before) {
  constexpr uint32_t kPolynomial = 0xedb88320;
  constexpr size_t kStep = 16;
  // Row k gives what a byte adds to the state once k more bytes have followed it.
  static const auto kRows = [] {
    std::array<std::array<uint32_t, 256>, kStep> rows;
    for (uint32_t byte = 0; byte < 256; ++byte) {
      uint32_t state = byte;
      for (size_t bit = 0; bit < 8 * kStep; ++bit) {
        state = state >> 1 ^ (state & 1) * kPolynomial;
        rows[bit / 8][byte] = state;
      }
    }
    return rows;
  }();
  uint32_t state = ~before;
  for (uint64_t offset = 0; offset < reader.size(); offset += Reader::kWindow) {
    size_t size = std::min<uint64_t>(Reader::kWindow, reader.size() - offset);
    const uint8_t* bytes = reader.Peek(offset, size);
    for (; size >= kStep; size -= kStep, bytes += kStep) {
      uint32_t next = 0;
#pragma clang loop unroll(full)
      for (size_t i = kStep; i-- > 0;) {
        const uint32_t carried = i < sizeof state ? state >> (8 * i) & 0xff : 0;
        next ^= kRows[kStep - 1 - i][bytes[i] ^ carried];
      }
      state = next;
    }
    for (; size != 0; --size) state = state >> 8 ^ kRows[0][(state ^ *bytes++) & 0xff];
  }
  return ~state;
}

}  // namespace tensorproto
