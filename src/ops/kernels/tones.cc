#include "ops/kernels/tones.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/kernels/lanes.h"

namespace tensorproto {
namespace {

template <size_t kWidth>
void LookUpEach(Spaced<const uint8_t> from, size_t count, const uint8_t* table,
                Spaced<uint8_t> to) {
  for (; count > 0; --count, from.first += from.stride, to.first += to.stride)
    std::memcpy(to.first, table + *from.first * kWidth, kWidth);
}

}  // namespace

void LookUp(Spaced<const uint8_t> from, size_t count, const uint8_t* table, size_t width,
            Spaced<uint8_t> to) {
  if (width == 1) return LookUpEach<1>(from, count, table, to);
  if (width == 2) return LookUpEach<2>(from, count, table, to);
  if (width == 8) return LookUpEach<8>(from, count, table, to);
  // float32 is what models take, so its loop does the work of four.
  for (; count >= 4; count -= 4, from.first += 4 * from.stride, to.first += 4 * to.stride) {
#pragma clang loop unroll(full)
    for (size_t i = 0; i < 4; ++i)
      std::memcpy(to.first + i * to.stride, table + from.first[i * from.stride] * 4, 4);
  }
  LookUpEach<4>(from, count, table, to);
}

// float32 is three times as fast as doubles, and gives the same byte unless a value is close to a
// tie.
void FloatsToBytes(const uint8_t* from, size_t count, double black, double gain, uint8_t* to) {
  const double error = 0x1p-13 + std::fabs(black * gain) * 0x1p-23;
  const bool fits_floats = std::fabs(gain) > 0x1p-100 && std::fabs(gain) < 0x1p100;
  const v128_t clear_of_tie = wasm_f32x4_splat(fits_floats ? static_cast<float>(0.5 - error) : -1);
  const v128_t blacks = wasm_f32x4_splat(static_cast<float>(black));
  const v128_t gains = wasm_f32x4_splat(static_cast<float>(gain));
  const v128_t zero = Lanes32(0);
  const v128_t white = Lanes32(std::bit_cast<int32_t>(255.0F));
  // Adding 2^23 leaves the nearest whole number in a float's low bits.
  const v128_t shift = Lanes32(std::bit_cast<int32_t>(0x1p23F));
  for (size_t i = 0; i < count; i += 8) {
    v128_t furthest = zero;
    const auto four = [&](const uint8_t* floats) __attribute__((always_inline)) {
      const v128_t scaled = wasm_f32x4_mul(wasm_f32x4_sub(wasm_v128_load(floats), blacks), gains);
      const v128_t within = wasm_f32x4_pmin(wasm_f32x4_pmax(zero, scaled), white);
      const v128_t shifted = wasm_f32x4_add(within, shift);
      const v128_t rounded_by = wasm_f32x4_sub(wasm_f32x4_sub(shifted, shift), within);
      furthest = wasm_f32x4_pmax(furthest, wasm_f32x4_abs(rounded_by));
      return wasm_i32x4_sub(shifted, shift);
    };
    const v128_t words = wasm_i16x8_narrow_i32x4(four(from + 4 * i), four(from + 4 * i + 16));
    if (wasm_i32x4_all_true(wasm_f32x4_lt(furthest, clear_of_tie))) [[likely]] {
      wasm_v128_store64_lane(to + i, wasm_u8x16_narrow_i16x8(words, words), 0);
      continue;
    }
    for (size_t at = i; at < i + 8; ++at) {
      float value = 0;
      std::memcpy(&value, from + 4 * at, sizeof value);
      to[at] = static_cast<uint8_t>(std::min(std::max(0.0, (value - black) * gain + 0.5), 255.0));
    }
  }
}

}  // namespace tensorproto
