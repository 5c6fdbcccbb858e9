// WebAssembly has no instructions for 16-bit floats, so these work on their bits, eight at a time.
// A NaN keeps its sign and becomes the quiet one without a payload.
#include "ops/kernels/direct_cast.h"

#include "core/kernels/lanes.h"

namespace tensorproto {
namespace {

constexpr int32_t kMagnitude32 = INT32_MAX;
constexpr int16_t kHalfInfinity = 0x7c00;
// The upper halves of float32's infinity and quiet NaN, which are also those of bfloat16.
constexpr int16_t kUpperInfinity = 0x7f80;
constexpr int16_t kUpperNan = 0x7fc0;
// float32's exponent has a bias of 127 and float16's of 15.
constexpr int32_t kRebias = (127 - 15) << 23;
constexpr int32_t kSmallestNormalHalf = kRebias + (1 << 23);

// Stores eight float32s from their lower and upper halves.
[[gnu::always_inline]] inline void StoreHalves(v128_t lower, v128_t upper, uint8_t* to) {
  wasm_v128_store(to, wasm_i16x8_shuffle(lower, upper, 0, 8, 1, 9, 2, 10, 3, 11));
  wasm_v128_store(to + 16, wasm_i16x8_shuffle(lower, upper, 4, 12, 5, 13, 6, 14, 7, 15));
}

}  // namespace

void Float32ToFloat16(const uint8_t* from, size_t count, uint8_t* to) {
  const v128_t magnitude_mask = Lanes32(kMagnitude32);
  const v128_t one = Lanes32(1);
  const v128_t rounding = Lanes32(0xfff - kRebias);
  const v128_t smallest_normal = Lanes32(kSmallestNormalHalf);
  const v128_t one_half = Lanes32(0x3f000000);
  const v128_t infinity = Lanes16(kHalfInfinity);
  const v128_t quiet = Lanes16(0x200);
  const v128_t sign = Lanes16(INT16_MIN);
  const auto narrow = [&](v128_t floats) __attribute__((always_inline)) {
    const v128_t size = wasm_v128_and(floats, magnitude_mask);
    // Adding just under a half, and the last kept bit, rounds ties to even.
    const v128_t odd = wasm_v128_and(wasm_u32x4_shr(size, 13), one);
    const v128_t normal = wasm_i32x4_shr(wasm_i32x4_add(wasm_i32x4_add(size, rounding), odd), 13);
    // The last bit of 0.5 is worth a subnormal step, so adding it makes the hardware round.
    const v128_t subnormal = wasm_i32x4_sub(wasm_f32x4_add(size, one_half), one_half);
    return wasm_v128_bitselect(subnormal, normal, wasm_i32x4_gt(smallest_normal, size));
  };
  for (size_t i = 0; i < count; i += 8) {
    const v128_t a = wasm_v128_load(from + 4 * i);
    const v128_t b = wasm_v128_load(from + 4 * i + 16);
    const v128_t sizes = wasm_i16x8_min(wasm_i16x8_narrow_i32x4(narrow(a), narrow(b)), infinity);
    const v128_t is_nan = wasm_i16x8_narrow_i32x4(wasm_f32x4_ne(a, a), wasm_f32x4_ne(b, b));
    const v128_t signs = wasm_v128_and(wasm_i16x8_narrow_i32x4(a, b), sign);
    wasm_v128_store(to + 2 * i,
                    wasm_v128_or(wasm_v128_or(sizes, signs), wasm_v128_and(is_nan, quiet)));
  }
}

void Float16ToFloat32(const uint8_t* from, size_t count, uint8_t* to) {
  const v128_t magnitude_mask = Lanes16(INT16_MAX);
  const v128_t rebias = Lanes16(kRebias >> 16);
  const v128_t smallest_normal = Lanes16(0x400);
  const v128_t infinity = Lanes16(kHalfInfinity);
  const v128_t quiet = Lanes16(kUpperNan - kUpperInfinity);
  const v128_t zero = Lanes16(0);
  for (size_t i = 0; i < count; i += 8) {
    const v128_t halves = wasm_v128_load(from + 2 * i);
    const v128_t whole_size = wasm_v128_and(halves, magnitude_mask);
    const v128_t size = wasm_i16x8_min(whole_size, infinity);
    const v128_t signs = wasm_v128_xor(halves, whole_size);
    // The top exponent takes the bias twice. A subnormal is made with the smallest normal exponent,
    // whose implied leading one is then subtracted.
    const v128_t is_special = wasm_i16x8_eq(size, infinity);
    const v128_t raised = wasm_v128_andnot(smallest_normal, wasm_i16x8_ge(size, smallest_normal));
    v128_t upper = wasm_i16x8_add(wasm_u16x8_shr(wasm_v128_or(size, raised), 3), rebias);
    upper = wasm_i16x8_add(upper, wasm_v128_and(is_special, rebias));
    upper = wasm_v128_or(upper, wasm_v128_and(wasm_i16x8_gt(whole_size, infinity), quiet));
    const v128_t leading_one = wasm_v128_andnot(wasm_i16x8_add(wasm_u16x8_shr(raised, 3), rebias),
                                                wasm_i16x8_eq(raised, zero));
    const v128_t lower = wasm_i16x8_shl(size, 13);
    const v128_t first =
        wasm_f32x4_sub(wasm_i16x8_shuffle(lower, upper, 0, 8, 1, 9, 2, 10, 3, 11),
                       wasm_i16x8_shuffle(zero, leading_one, 0, 8, 1, 9, 2, 10, 3, 11));
    const v128_t second =
        wasm_f32x4_sub(wasm_i16x8_shuffle(lower, upper, 4, 12, 5, 13, 6, 14, 7, 15),
                       wasm_i16x8_shuffle(zero, leading_one, 4, 12, 5, 13, 6, 14, 7, 15));
    wasm_v128_store(to + 4 * i,
                    wasm_v128_or(first, wasm_i16x8_shuffle(zero, signs, 0, 8, 1, 9, 2, 10, 3, 11)));
    wasm_v128_store(to + 4 * i + 16, wasm_v128_or(second, wasm_i16x8_shuffle(zero, signs, 4, 12, 5,
                                                                             13, 6, 14, 7, 15)));
  }
}

void Float32ToBfloat16(const uint8_t* from, size_t count, uint8_t* to) {
  const v128_t one = Lanes32(1);
  const v128_t rounding = Lanes32(0x7fff);
  const v128_t nan = Lanes16(kUpperNan);
  const v128_t sign = Lanes16(INT16_MIN);
  const auto narrow = [&](v128_t floats) __attribute__((always_inline)) {
    const v128_t odd = wasm_v128_and(wasm_u32x4_shr(floats, 16), one);
    return wasm_i32x4_shr(wasm_i32x4_add(wasm_i32x4_add(floats, rounding), odd), 16);
  };
  for (size_t i = 0; i < count; i += 8) {
    const v128_t a = wasm_v128_load(from + 4 * i);
    const v128_t b = wasm_v128_load(from + 4 * i + 16);
    const v128_t is_nan = wasm_i16x8_narrow_i32x4(wasm_f32x4_ne(a, a), wasm_f32x4_ne(b, b));
    const v128_t nans = wasm_v128_or(wasm_v128_and(wasm_i16x8_narrow_i32x4(a, b), sign), nan);
    wasm_v128_store(to + 2 * i, wasm_v128_bitselect(
                                    nans, wasm_i16x8_narrow_i32x4(narrow(a), narrow(b)), is_nan));
  }
}

void Bfloat16ToFloat32(const uint8_t* from, size_t count, uint8_t* to) {
  const v128_t magnitude_mask = Lanes16(INT16_MAX);
  const v128_t infinity = Lanes16(kUpperInfinity);
  const v128_t nan = Lanes16(kUpperNan);
  const v128_t zero = Lanes16(0);
  for (size_t i = 0; i < count; i += 8) {
    const v128_t halves = wasm_v128_load(from + 2 * i);
    const v128_t is_nan = wasm_i16x8_gt(wasm_v128_and(halves, magnitude_mask), infinity);
    StoreHalves(zero, wasm_v128_bitselect(nan, halves, wasm_v128_and(is_nan, magnitude_mask)),
                to + 4 * i);
  }
}

void Float32ToInt32(const uint8_t* from, size_t count, uint8_t* to) {
  for (size_t at = 0; at < 4 * count; at += 16) {
    wasm_v128_store(to + at, wasm_i32x4_trunc_sat_f32x4(wasm_v128_load(from + at)));
  }
}

void Int32ToFloat32(const uint8_t* from, size_t count, uint8_t* to) {
  for (size_t at = 0; at < 4 * count; at += 16) {
    wasm_v128_store(to + at, wasm_f32x4_convert_i32x4(wasm_v128_load(from + at)));
  }
}

void Uint8ToFloat32(const uint8_t* from, size_t count, uint8_t* to) {
  for (size_t i = 0; i < count; i += 4) {
    const v128_t words = wasm_u32x4_extend_low_u16x8(wasm_u16x8_load8x8(from + i));
    wasm_v128_store(to + 4 * i, wasm_f32x4_convert_i32x4(words));
  }
}

void Int16ToFloat32(const uint8_t* from, size_t count, uint8_t* to) {
  for (size_t i = 0; i < count; i += 4)
    wasm_v128_store(to + 4 * i, wasm_f32x4_convert_i32x4(wasm_i32x4_load16x4(from + 2 * i)));
}

void Float32ToFloat64(const uint8_t* from, size_t count, uint8_t* to) {
  for (size_t i = 0; i < count; i += 2)
    wasm_v128_store(to + 8 * i, wasm_f64x2_promote_low_f32x4(wasm_v128_load64_zero(from + 4 * i)));
}

bool Float64ToFloat32(const uint8_t* from, size_t count, uint8_t* to) {
  v128_t largest = Lanes32(0);
  for (size_t i = 0; i < count; i += 4) {
    const v128_t floats =
        wasm_i64x2_shuffle(wasm_f32x4_demote_f64x2_zero(wasm_v128_load(from + 8 * i)),
                           wasm_f32x4_demote_f64x2_zero(wasm_v128_load(from + 8 * i + 16)), 0, 2);
    largest = wasm_f32x4_pmax(largest, wasm_f32x4_abs(floats));
    wasm_v128_store(to + 4 * i, floats);
  }
  return wasm_i32x4_all_true(wasm_f32x4_lt(largest, wasm_f32x4_splat(0x1p24F)));
}

}  // namespace tensorproto
