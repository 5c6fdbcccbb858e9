#include "checksums/crc32c.h"

#include <array>
#include <cstring>
#include <utility>

#include "checksums/crc_fold.h"

namespace tensorproto {
namespace {

// Table k gives what a byte adds to the state once k more bytes have followed it.
struct Tables {
  std::array<std::array<uint32_t, 256>, 8> of;

  // Not constexpr, which would put 8 kB of noise in the module.
  Tables() {
    for (uint32_t byte = 0; byte < 256; ++byte) {
      uint32_t state = byte;
      for (auto& table : of) {
        for (int bit = 0; bit < 8; ++bit) state = state >> 1 ^ ((state & 1) != 0 ? 0x82f63b78 : 0);
        table[byte] = state;
      }
    }
  }
};
const Tables kTables;

using Fold = CrcFold<209, 144, 54, 39, 14>;
constexpr size_t kReach = Fold::kReach;
constexpr size_t kVector = Fold::kVector;

}  // namespace

bool Crc32c::CancelOut(uint8_t* bytes, size_t size) {
  static_assert(kMargin >= (kReach + 1) * kVector);
  Crc32c crc;
  crc.state_ = 0;
  if (size < 2 * kReach * kVector) return crc.Add(bytes, size).state_ == 0;
  // Zeros at either end change nothing.
  std::memset(bytes - kReach * kVector, 0, kReach * kVector);
  std::memset(bytes + size, 0, kVector);
  auto* vectors = reinterpret_cast<v128_t*>(bytes);
  const size_t count = (size + kVector - 1) / kVector - kReach;
  Fold::Cancel(vectors, count);
  v128_t rest[kReach];  // NOLINT(*-avoid-c-arrays): keeps the vector attributes.
  std::memcpy(rest, vectors + count, sizeof rest);
  Fold::CarryInto(rest, vectors + count);
  return crc.Add(rest, sizeof rest).state_ == 0;
}

Crc32c& Crc32c::Add(const void* bytes, size_t size) {
  const auto& table = kTables.of;
  const auto* next = static_cast<const uint8_t*>(bytes);
  uint32_t state = state_;
  for (; size >= 8; size -= 8, next += 8) {
    uint32_t low = 0;
    std::memcpy(&low, next, sizeof low);
    low ^= state;
    state = table[7][low & 0xff] ^ table[6][low >> 8 & 0xff] ^ table[5][low >> 16 & 0xff] ^
            table[4][low >> 24] ^ table[3][next[4]] ^ table[2][next[5]] ^ table[1][next[6]] ^
            table[0][next[7]];
  }
  for (; size != 0; --size) state = state >> 8 ^ table[0][(state ^ *next++) & 0xff];
  state_ = state;
  return *this;
}

Crc32c& Crc32c::Add(Reader& reader, Range range) {
  if (range.size > Reader::kWindow) {
    Fold::Shorten(reader.array(), range, std::exchange(state_, 0),
                  [this](const uint8_t* bytes, size_t size) { Add(bytes, size); });
  }
  return range.size == 0 ? *this : Add(reader.Peek(range.offset, range.size), range.size);
}

}  // namespace tensorproto
