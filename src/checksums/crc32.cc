#include "checksums/crc32.h"

#include <array>

#include "checksums/crc_fold.h"

namespace tensorproto {
namespace {

using Fold = CrcFold<300, 155, 117, 89>;

uint32_t Add(uint32_t state, const uint8_t* bytes, size_t size) {
  constexpr uint32_t kPolynomial = 0xedb88320;
  constexpr size_t kStep = 16;
  // Row k gives what a byte adds to the state once k more bytes have followed it.
  static const auto kRows = [] {
    std::array<std::array<uint32_t, 256>, kStep> rows;
    for (uint32_t byte = 0; byte < 256; ++byte) {
      uint32_t added = byte;
      for (size_t bit = 0; bit < 8 * kStep; ++bit) {
        added = added >> 1 ^ (added & 1) * kPolynomial;
        rows[bit / 8][byte] = added;
      }
    }
    return rows;
  }();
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
  return state;
}

}  // namespace

uint32_t Crc32(Reader& reader, uint32_t before) {
  uint32_t state = ~before;
  Range range{0, reader.size()};
  if (range.size > Reader::kWindow) {
    Fold::Shorten(reader.array(), range, state,
                  [&](const uint8_t* bytes, size_t size) { state = Add(0, bytes, size); });
  }
  if (range.size != 0) state = Add(state, reader.Peek(range.offset, range.size), range.size);
  return ~state;
}

}  // namespace tensorproto
