// Shortens a long input without changing its 32-bit CRC.
//
// WebAssembly has no CRC or carry-less multiply instruction. But if the CRC's polynomial divides
// one of few terms, it also divides that one's 128th power, in which each x stands for a whole
// vector. So a vector can be cancelled by XORing it into those that lie certain distances after it.
// Only the last few are left for the tables.
#pragma once

#include <algorithm>
#include <cstring>

#include "core/kernels/simd.h"
#include "core/wire/reader.h"

namespace tensorproto {

// For the multiple x^kDegree + x^kMiddle... + 1.
template <size_t kDegree, size_t... kMiddle>
class CrcFold {
 public:
  static constexpr size_t kVector = sizeof(v128_t);
  // How many vectors are left over.
  static constexpr size_t kReach = kDegree;

  // The kReach vectors before `first` must be cancelled ones, or zeros.
  static void Cancel(v128_t* first, size_t count) {
    for (v128_t* at = first; at != first + count; ++at) *at = wasm_v128_xor(*at, Carried(at));
  }

  // The last kReach vectors take what the cancelled ones before `end` pass on, but are not
  // cancelled themselves, so they pass nothing on to one another.
  static void CarryInto(v128_t* rest, v128_t* end) {
    std::memset(end, 0, kReach * kVector);
    for (size_t i = 0; i < kReach; ++i) rest[i] = wasm_v128_xor(rest[i], Carried(end + i));
  }

  // Takes all the whole vectors off the front of a `range` that is longer than a reader's window.
  // `add` gets bytes that take a state of zero where those would have taken `state`.
  template <typename Add>
  static void Shorten(Handle array, Range& range, uint32_t state, Add add) {
    static_assert(Reader::kWindow >= (kReach + 1) * kVector);
    // The last kReach cancelled vectors, then a window of new ones.
    v128_t buffer[kReach + kWindowVectors];  // NOLINT(*-avoid-c-arrays): keeps vector attributes.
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
      window[0] = wasm_v128_xor(window[0], wasm_u32x4_make(state, 0, 0, 0));
      state = 0;
      Cancel(window, count);
      std::memmove(buffer, buffer + count, kReach * kVector);
    }
    v128_t* rest = window + kReach;
    take(rest, kReach);
    CarryInto(rest, window);
    add(reinterpret_cast<const uint8_t*>(rest), kReach * kVector);
  }

 private:
  static constexpr size_t kWindowVectors = 1024;
  static_assert(kWindowVectors >= 2 * kReach);

  // What the vectors before `at` have passed on to it.
  static v128_t Carried(const v128_t* at) {
    v128_t sum = *(at - kReach);
    ((sum = wasm_v128_xor(sum, *(at - (kReach - kMiddle)))), ...);
    return sum;
  }
};

}  // namespace tensorproto
