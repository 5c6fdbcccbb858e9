#include "text/spelling.h"

#include <dragonbox/dragonbox.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <string_view>

#include "core/kernels/simd.h"

namespace tensorproto {
namespace {

// A number with more digits before its point gets an exponent.
constexpr int kMostWholeDigits = 16;
constexpr int kMostLeadingZeros = 3;

// The digits of `number` as 16 bytes, with zeros before them. Each step halves all the groups.
v128_t DigitsOf(uint64_t number) {
  const auto high = static_cast<uint32_t>(number / 100'000'000);
  const auto low = static_cast<uint32_t>(number % 100'000'000);
  const v128_t fours = wasm_u32x4_make(high / 10'000, high % 10'000, low / 10'000, low % 10'000);
  const v128_t hundreds = wasm_u32x4_shr(wasm_i32x4_dot_i16x8(fours, wasm_i32x4_splat(5243)), 19);
  const v128_t rest = wasm_i16x8_sub(fours, wasm_i16x8_mul(hundreds, wasm_i16x8_splat(100)));
  const v128_t twos = wasm_v128_or(hundreds, wasm_i32x4_shl(rest, 16));
  const v128_t tens = wasm_u16x8_shr(wasm_i16x8_mul(twos, wasm_i16x8_splat(103)), 10);
  const v128_t ones = wasm_i16x8_sub(twos, wasm_i16x8_mul(tens, wasm_i16x8_splat(10)));
  return wasm_v128_or(tens, wasm_i16x8_shl(ones, 8));
}

// The 16 digits of a vector from the place `first` on. Any place outside the vector gives a zero.
v128_t DigitsFrom(v128_t digits, int first) {
  const v128_t places =
      wasm_i8x16_add(wasm_i8x16_splat(static_cast<int8_t>(first)),
                     wasm_i8x16_const(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
  return wasm_i8x16_swizzle(digits, places);
}

void StoreText(v128_t digits, char* to) {
  wasm_v128_store(to, wasm_v128_or(digits, wasm_i8x16_splat('0')));
}

// The digits of a number, of which those from `first` to `end` are significant. Store writes all
// that a number can need, from one place on. A float32 has one vector of digits, and a float64 two.
struct ShortRun {
  void Store(int place, char* to) const { StoreText(DigitsFrom(digits, place), to); }

  v128_t digits;
  int first;
  int end;
};

struct LongRun {
  void Store(int place, char* to) const {
    StoreText(wasm_v128_or(DigitsFrom(high, place), DigitsFrom(low, place - 16)), to);
    StoreText(DigitsFrom(low, place), to + 16);
  }

  v128_t high;
  v128_t low;
  int first;
  int end;
};

enum class WholeNumbers : uint8_t { kBare, kWithPoint };

// This is the one layout of a float. `point` is the number of digits before the point.
template <typename Run>
[[gnu::always_inline]] inline char* LayOut(bool is_negative, const Run& run, int point,
                                           WholeNumbers whole_numbers, char* to) {
  *to = '-';
  to += is_negative ? 1 : 0;
  const bool is_plain = point >= -kMostLeadingZeros && point <= kMostWholeDigits;
  const int fraction = run.first + (is_plain ? point : 1);
  const int whole = std::min(run.first, fraction - 1);
  run.Store(whole, to);
  to += fraction - whole;
  if (run.end > fraction || (is_plain && whole_numbers == WholeNumbers::kWithPoint)) {
    *to++ = '.';
    run.Store(fraction, to);
    to += std::max(run.end - fraction, 1);
  }
  if (is_plain) return to;
  *to++ = 'e';
  *to++ = point < 1 ? '-' : '+';
  return PrintInteger(std::abs(point - 1), /*is_negative=*/false, to);
}

[[gnu::always_inline]] inline char* LayOutFloat(const FloatDigits& number,
                                                WholeNumbers whole_numbers, char* to) {
  constexpr uint32_t kNineDigits = 100'000'000;
  const auto [value, digits, exponent, zeros] = number;
  const int length = 8 + (digits >= kNineDigits ? 1 : 0) + (digits >= 10 * kNineDigits ? 1 : 0);
  return LayOut(value < 0, ShortRun{DigitsOf(digits), 16 - length, 16 - zeros}, length + exponent,
                whole_numbers, to);
}

// Dragonbox finds the digits. Its compact table is 10 kB smaller than that of std::to_chars.
char* LayOutDouble(double value, WholeNumbers whole_numbers, char* to) {
  namespace policy = jkj::dragonbox::policy;
  constexpr uint64_t kSeventeenDigits = 10'000'000'000'000'000;
  const auto decimal = jkj::dragonbox::to_decimal(
      value, policy::sign::ignore, policy::cache::compact, policy::trailing_zero::ignore);
  const auto top = static_cast<int8_t>(decimal.significand / kSeventeenDigits);
  LongRun run{wasm_i8x16_replace_lane(wasm_i8x16_splat(0), 15, top),
              DigitsOf(decimal.significand % kSeventeenDigits)};
  // This has a bit for each of the 32 places whose digit is not zero.
  const uint32_t significant = wasm_i8x16_bitmask(wasm_i8x16_gt(run.low, wasm_i8x16_splat(0)))
                                   << 16 |
                               (top != 0 ? 1U << 15 : 0);
  run.first = std::countr_zero(significant);
  run.end = std::bit_width(significant);
  return LayOut(value < 0, run, 32 - run.first + decimal.exponent, whole_numbers, to);
}

char* PrintSpecial(double value, char* to) {
  if (std::signbit(value) && !std::isnan(value)) *to++ = '-';
  const std::string_view word = std::isnan(value) ? "NaN" : value == 0 ? "0.0" : "Infinity";
  return std::ranges::copy(word, to).out;
}

// Writes `number` so that it ends at `end`, and returns its start.
template <typename Unsigned>
char* PrintBackwards(Unsigned number, char* end) {
  do {
    *--end = static_cast<char>('0' + number % 10);
    number /= 10;
  } while (number != 0);
  return end;
}

}  // namespace

char* SpellDigits(const FloatDigits& number, char* to) {
  return LayOutFloat(number, WholeNumbers::kBare, to);
}

char* SpellDouble(double value, char* to) { return LayOutDouble(value, WholeNumbers::kBare, to); }

[[gnu::always_inline]] char* PrintFloat(const FloatDigits& number, char* to) {
  if (number.digits == 0) return PrintSpecial(number.value, to);
  return LayOutFloat(number, WholeNumbers::kWithPoint, to);
}

char* PrintDouble(double value, char* to) {
  if (value == 0 || !std::isfinite(value)) return PrintSpecial(value, to);
  return LayOutDouble(value, WholeNumbers::kWithPoint, to);
}

char* PrintInteger(uint64_t magnitude, bool is_negative, char* to) {
  constexpr size_t kRoom = 24;
  if (is_negative) *to++ = '-';
  std::array<char, 2 * kRoom> padded{};
  char* const end = padded.data() + kRoom;
  const char* const first = magnitude <= UINT32_MAX
                                ? PrintBackwards(static_cast<uint32_t>(magnitude), end)
                                : PrintBackwards(magnitude, end);
  std::memcpy(to, first, kRoom);
  return to + (end - first);
}

}  // namespace tensorproto
