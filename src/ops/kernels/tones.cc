#include "ops/kernels/tones.h"

#include <bit>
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

void FloatsToBytes(const uint8_t* from, size_t count, double black, double gain, uint8_t* to) {
  const v128_t blacks = wasm_f64x2_splat(black);
  const v128_t gains = wasm_f64x2_splat(gain);
  const v128_t half = Lanes64(std::bit_cast<uint64_t>(0.5));
  const v128_t zero = Lanes64(0);
  const v128_t white = Lanes64(std::bit_cast<uint64_t>(255.0));
  // Adding 2^52 leaves a whole number in a double's low bits.
  const v128_t shift = Lanes64(std::bit_cast<uint64_t>(0x1p52));
  const auto two = [&](const uint8_t* floats) __attribute__((always_inline)) {
    const v128_t values = wasm_f64x2_promote_low_f32x4(wasm_v128_load64_zero(floats));
    const v128_t scaled = wasm_f64x2_mul(wasm_f64x2_sub(values, blacks), gains);
    const v128_t within = wasm_f64x2_pmin(wasm_f64x2_pmax(zero, wasm_f64x2_add(scaled, half)), white);
    return wasm_f64x2_add(wasm_f64x2_floor(within), shift);
  };
  const auto four = [&](const uint8_t* floats) __attribute__((always_inline)) {
    return wasm_i32x4_shuffle(two(floats), two(floats + 8), 0, 2, 4, 6);
  };
  for (size_t i = 0; i < count; i += 8) {
    const v128_t words = wasm_i16x8_narrow_i32x4(four(from + 4 * i), four(from + 4 * i + 16));
    wasm_v128_store64_lane(to + i, wasm_u8x16_narrow_i16x8(words, words), 0);
  }
}

}  // namespace tensorproto
