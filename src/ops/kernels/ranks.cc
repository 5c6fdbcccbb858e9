#include "ops/kernels/ranks.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "core/kernels/lanes.h"

namespace tensorproto {
namespace {

// Four elements of any width up to 4 bytes, each in the high end of a lane.
class Widener {
 public:
  [[clang::minsize]] explicit Widener(size_t width) {
    std::array<int8_t, 16> picks;
    for (size_t at = 0; at < picks.size(); ++at)
      picks[at] = at % 4 + width < 4 ? -1 : (at / 4 + 1) * width + at % 4 - 4;
    picks_ = wasm_v128_load(picks.data());
  }

  v128_t operator()(const uint8_t* from) const {
    return wasm_i8x16_swizzle(wasm_v128_load(from), picks_);
  }

 private:
  v128_t picks_;
};

// Without its sign, a float's bits are ordered as its magnitude, and NaN lies beyond `largest`.
struct FloatOrder {
  int32_t largest;
  bool is_sign_alone_nan;
};

[[clang::minsize]] FloatOrder OrderOf(const DType& dtype) {
  using enum SmallFloat::Specials;
  const SmallFloat format = dtype.kind == Kind::kFloat ? SmallFloat{8, 23} : dtype.small_float;
  if (format.specials == kIeee) return {INT32_MAX - (INT32_MAX >> format.exponent_bits)};
  return {format.specials == kFinite ? INT32_MAX - (1 << (32 - dtype.bits)) : INT32_MAX,
          format.specials == kOneZero};
}

template <typename Rank>
size_t FindHighestOneByOne(const Rank* ranks, size_t count) {
  Rank highest = ranks[0];
  size_t at = 0;
  for (size_t i = 1; i < count; ++i) {
    at = ranks[i] > highest ? i : at;
    highest = std::max(highest, ranks[i]);
  }
  return at;
}

}  // namespace

void ToRanks(const DType& dtype, const uint8_t* from, size_t count, int32_t* to) {
  const size_t step = 4 * dtype.width();
  const Widener widen(dtype.width());
  const int32_t* const end = to + count;
  if (dtype.is_integer()) {
    const v128_t bias = Lanes32(dtype.kind == Kind::kSigned ? 0 : INT32_MIN);
    for (; to < end; to += 4, from += step) wasm_v128_store(to, wasm_v128_xor(widen(from), bias));
    return;
  }
  const FloatOrder order = OrderOf(dtype);
  const v128_t highest = Lanes32(INT32_MAX);
  const v128_t largest = Lanes32(order.largest);
  const auto rank = [&](v128_t bits) __attribute__((always_inline)) {
    const v128_t size = wasm_v128_and(bits, highest);
    const v128_t sign = wasm_i32x4_shr(bits, 31);
    const v128_t is_nan = wasm_i32x4_gt(size, largest);
    // Flipping the bits and adding one negates. For a NaN, the mask sets all bits but the sign.
    const v128_t negates = wasm_v128_andnot(sign, is_nan);
    return wasm_v128_or(wasm_i32x4_sub(wasm_v128_xor(size, negates), negates),
                        wasm_u32x4_shr(is_nan, 1));
  };
  if (dtype.bits == 32) {
    for (; to < end; to += 4, from += step) wasm_v128_store(to, rank(wasm_v128_load(from)));
    return;
  }
  const int spare_bits = 8 * static_cast<int>(dtype.width()) - dtype.bits;
  // No widened element is 1.
  const v128_t lone_nan = Lanes32(order.is_sign_alone_nan ? INT32_MIN : 1);
  for (; to < end; to += 4, from += step) {
    const v128_t bits = wasm_i32x4_shl(widen(from), spare_bits);
    wasm_v128_store(to, wasm_v128_bitselect(highest, rank(bits), wasm_i32x4_eq(bits, lone_nan)));
  }
}

void ToRanks(const DType& dtype, const uint8_t* from, size_t count, int64_t* to) {
  constexpr int64_t kInfinity = int64_t{0x7ff} << 52;
  const bool is_float = dtype.kind == Kind::kFloat;
  const int64_t bias = dtype.kind == Kind::kUnsigned ? INT64_MIN : 0;
#pragma clang loop vectorize(disable)
  for (size_t i = 0; i < count; ++i) {
    int64_t bits = 0;
    std::memcpy(&bits, from + i * sizeof bits, sizeof bits);
    const int64_t size = bits & INT64_MAX;
    const int64_t sign = bits >> 63;
    to[i] = !is_float ? bits ^ bias : size > kInfinity ? INT64_MAX : (size ^ sign) - sign;
  }
}

size_t FindAbove(const int32_t* ranks, size_t count, int32_t floor) {
  const v128_t floors = wasm_i32x4_splat(floor);
  size_t at = 0;
  for (; at + 16 <= count; at += 16) {
    const v128_t highest = wasm_i32x4_max(
        wasm_i32x4_max(wasm_v128_load(ranks + at), wasm_v128_load(ranks + at + 4)),
        wasm_i32x4_max(wasm_v128_load(ranks + at + 8), wasm_v128_load(ranks + at + 12)));
    if (wasm_v128_any_true(wasm_i32x4_gt(highest, floors))) break;
  }
  while (at < count && ranks[at] <= floor) ++at;
  return at;
}

size_t FindAbove(const int64_t* ranks, size_t count, int64_t floor) {
  size_t at = 0;
  while (at < count && ranks[at] <= floor) ++at;
  return at;
}

size_t FindHighest(const int32_t* ranks, size_t count) {
  if (count < 16) return FindHighestOneByOne(ranks, count);
  v128_t first = wasm_v128_load(ranks + count - 8);
  v128_t second = wasm_v128_load(ranks + count - 4);
  for (size_t at = 0; at + 8 < count; at += 8) {
    first = wasm_i32x4_max(first, wasm_v128_load(ranks + at));
    second = wasm_i32x4_max(second, wasm_v128_load(ranks + at + 4));
  }
  first = wasm_i32x4_max(first, second);
  first = wasm_i32x4_max(first, wasm_i32x4_shuffle(first, first, 2, 3, 0, 1));
  const v128_t highest = wasm_i32x4_max(first, wasm_i32x4_shuffle(first, first, 1, 0, 3, 2));
  for (size_t at = 0;; at += 8) {
    const uint32_t found = wasm_i16x8_bitmask(
        wasm_i16x8_narrow_i32x4(wasm_i32x4_eq(wasm_v128_load(ranks + at), highest),
                                wasm_i32x4_eq(wasm_v128_load(ranks + at + 4), highest)));
    if (found != 0) return at + std::countr_zero(found);
  }
}

size_t FindHighest(const int64_t* ranks, size_t count) { return FindHighestOneByOne(ranks, count); }

void KeepHigher(const int32_t* ranks, size_t count, int32_t index, int32_t* best,
                int32_t* indices) {
  const v128_t here = wasm_i32x4_splat(index);
  for (size_t at = 0; at < count; at += 4) {
    const v128_t these = wasm_v128_load(ranks + at);
    const v128_t before = wasm_v128_load(best + at);
    const v128_t is_higher = wasm_i32x4_gt(these, before);
    wasm_v128_store(best + at, wasm_i32x4_max(these, before));
    wasm_v128_store(indices + at,
                    wasm_v128_bitselect(here, wasm_v128_load(indices + at), is_higher));
  }
}

void KeepHigher(const int64_t* ranks, size_t count, int32_t index, int64_t* best,
                int32_t* indices) {
#pragma clang loop vectorize(disable)
  for (size_t at = 0; at < count; ++at) {
    indices[at] = ranks[at] > best[at] ? index : indices[at];
    best[at] = std::max(best[at], ranks[at]);
  }
}

}  // namespace tensorproto
