#include "formats/common/crc32c.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "kernels/simd.h"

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

// WebAssembly has no CRC or carry-less multiply instruction. But the CRC's polynomial divides
// x^209 + x^144 + x^54 + x^39 + x^14 + 1, and so also that polynomial's 128th power, in which each
// x stands for a whole vector. So a vector can be cancelled, leaving the CRC as it is, by XORing it
// into the five that lie these distances after it. Only the last 209 are left for the tables.
constexpr size_t kReach = 209;
constexpr std::array<size_t, 5> kDistances = {kReach - 144, kReach - 54, kReach - 39, kReach - 14,
                                              kReach};
constexpr size_t kVector = sizeof(v128_t);
constexpr size_t kWindowVectors = 1024;

// What the vectors before `at` have passed on to it.
inline v128_t Carried(const v128_t* at) {
  const v128_t near = wasm_v128_xor(*(at - kDistances[0]), *(at - kDistances[1]));
  const v128_t far = wasm_v128_xor(*(at - kDistances[2]), *(at - kDistances[3]));
  return wasm_v128_xor(wasm_v128_xor(near, far), *(at - kDistances[4]));
}

void Cancel(v128_t* first, size_t count) {
  for (v128_t* at = first; at != first + count; ++at) *at = wasm_v128_xor(*at, Carried(at));
}

// The last kReach vectors take what the cancelled ones before `end` pass on, but are not cancelled
// themselves, so they pass nothing on to one another.
void CarryInto(v128_t* rest, v128_t* end) {
  std::memset(end, 0, kReach * kVector);
  for (size_t i = 0; i < kReach; ++i) rest[i] = wasm_v128_xor(rest[i], Carried(end + i));
}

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
  Cancel(vectors, count);
  v128_t rest[kReach];  // NOLINT(*-avoid-c-arrays): keeps the vector attributes.
  std::memcpy(rest, vectors + count, sizeof rest);
  CarryInto(rest, vectors + count);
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

void Crc32c::AddLong(Handle array, Range& range) {
  // The last kReach cancelled vectors, then a window of new ones.
  v128_t buffer[kReach + kWindowVectors];  // NOLINT(*-avoid-c-arrays): keeps the vector attributes.
  v128_t* window = buffer + kReach;
  const auto take = [&](v128_t* to, size_t count) {
    host::Read(array, {range.offset, count * kVector}, reinterpret_cast<uint8_t*>(to));
    range = {range.offset + count * kVector, range.size - count * kVector};
  };
  std::memset(buffer, 0, kReach * kVector);
  while (range.size / kVector > kReach) {
    const size_t count = std::min<uint64_t>(kWindowVectors, range.size / kVector - kReach);
    take(window, count);
    // The state so far counts as part of the first four bytes.
    window[0] = wasm_v128_xor(window[0], wasm_u32x4_make(state_, 0, 0, 0));
    state_ = 0;
    Cancel(window, count);
    std::memmove(buffer, buffer + count, kReach * kVector);
  }
  v128_t* rest = window + kReach;
  take(rest, kReach);
  CarryInto(rest, window);
  Add(rest, kReach * kVector);
}

Crc32c& Crc32c::Add(Reader& reader, Range range) {
  static_assert(Reader::kWindow >= (kReach + 1) * kVector);
  if (range.size > Reader::kWindow) AddLong(reader.array(), range);
  return range.size == 0 ? *this : Add(reader.Peek(range.offset, range.size), range.size);
}

}  // namespace tensorproto
