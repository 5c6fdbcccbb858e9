#include "text/decimal.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <string>

#include "core/base/limits.h"
#include "core/kernels/simd.h"

namespace tensorproto {
namespace {

char* Copy(std::string_view text, char* to) { return std::ranges::copy(text, to).out; }

char* PrintSpecial(double value, char* to) {
  if (std::isnan(value)) return Copy("NaN", to);
  if (std::signbit(value)) *to++ = '-';
  return Copy(value == 0 ? "0.0" : "Infinity", to);
}

constexpr int kRun = 16;

// The digits of `number`, a byte each, with zeros before them. Each step halves all the groups.
v128_t DigitsOf(uint32_t number) {
  const uint32_t top = number / 100'000'000;
  const uint32_t upper = number / 10'000;
  const v128_t fours = wasm_u32x4_make(0, top, upper - top * 10'000, number - upper * 10'000);
  const v128_t hundreds = wasm_u32x4_shr(wasm_i32x4_dot_i16x8(fours, wasm_i32x4_splat(5243)), 19);
  const v128_t rest = wasm_i16x8_sub(fours, wasm_i16x8_mul(hundreds, wasm_i16x8_splat(100)));
  const v128_t twos = wasm_v128_or(hundreds, wasm_i32x4_shl(rest, 16));
  const v128_t tens = wasm_u16x8_shr(wasm_i16x8_mul(twos, wasm_i16x8_splat(103)), 10);
  const v128_t ones = wasm_i16x8_sub(twos, wasm_i16x8_mul(tens, wasm_i16x8_splat(10)));
  return wasm_v128_or(tens, wasm_i16x8_shl(ones, 8));
}

// Writes a whole run of text: the digits from the place `first` on, and then zeros.
void StoreDigits(v128_t digits, int first, char* to) {
  const v128_t places =
      wasm_i8x16_add(wasm_i8x16_splat(static_cast<int8_t>(first)),
                     wasm_i8x16_const(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
  wasm_v128_store(to, wasm_v128_or(wasm_i8x16_swizzle(digits, places), wasm_i8x16_splat('0')));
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

bool IsDigit(char letter) { return letter >= '0' && letter <= '9'; }

// Adds the digits at `at` to the number's, and returns their end.
const char* ScanDigits(const char* at, const char* end, Decimal& number) {
  uint64_t digits = number.digits;
  for (; at != end && IsDigit(*at); ++at) {
    const auto digit = static_cast<uint64_t>(*at - '0');
    if (digits >= UINT64_MAX / 10) [[unlikely]] {
      if (digits > UINT64_MAX / 10 || digit > UINT64_MAX % 10) number.is_exact = false;
    }
    digits = digits * 10 + digit;
  }
  number.digits = digits;
  return at;
}

// `at` follows the "e". Returns null if no exponent comes.
const char* ScanExponent(const char* at, const char* end, Decimal& number) {
  const bool is_negative = at != end && *at == '-';
  if (at != end && (*at == '-' || *at == '+')) ++at;
  if (at == end || !IsDigit(*at)) return nullptr;
  int exponent = 0;
  for (; at != end && IsDigit(*at); ++at) exponent = std::min(exponent * 10 + (*at - '0'), 99999);
  number.exponent += is_negative ? -exponent : exponent;
  return at;
}

// The estimate is a few last places of a double out, so it gives false next to a tie.
[[gnu::always_inline]] inline bool EstimateFloat(const Decimal& number, float* value) {
  if (!number.is_finite || !number.is_exact || std::abs(number.exponent) > kMaxPower) return false;
  constexpr double kError = 4 * DBL_EPSILON;
  const double estimate = static_cast<double>(number.digits) * PowerOfTen(number.exponent);
  const auto below = static_cast<float>(estimate * (1 - kError));
  *value = number.is_negative ? -below : below;
  return below == static_cast<float>(estimate * (1 + kError));
}

}  // namespace

[[gnu::always_inline]] char* PrintFloat(const FloatDigits& number, char* to) {
  const auto [value, digits, exponent, zeros] = number;
  if (digits == 0) return PrintSpecial(value, to);
  *to = '-';
  to += value < 0 ? 1 : 0;
  constexpr uint32_t kNineDigits = 100'000'000;
  const v128_t run = DigitsOf(digits);
  const int length = 8 + (digits >= kNineDigits ? 1 : 0) + (digits >= 10 * kNineDigits ? 1 : 0);
  const int first = kRun - length;
  const int end = kRun - zeros;
  const int point = length + exponent;
  const bool is_plain = point > -4 && point <= kRun;
  const int fraction = first + (is_plain ? point : 1);
  const int whole = std::min(first, fraction - 1);
  StoreDigits(run, whole, to);
  to += fraction - whole;
  if (is_plain || end > fraction) {
    *to++ = '.';
    StoreDigits(run, fraction, to);
    to += std::max(end - fraction, 1);
  }
  if (is_plain) return to;
  *to++ = 'e';
  return PrintInteger(std::abs(point - 1), point < 1, to);
}

char* PrintDouble(double value, char* to) {
  if (value == 0 || !std::isfinite(value)) return PrintSpecial(value, to);
  char* const end = SpellDouble(value, to);
  return std::string_view(to, end).find_first_of(".e") == std::string::npos ? Copy(".0", end) : end;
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

Decimal ScanDecimal(std::string_view text) {
  Decimal number;
  number.is_negative = text.starts_with('-');
  const char* const end = text.data() + text.size();
  const char* const first = text.data() + (number.is_negative ? 1 : 0);
  const char* at = ScanDigits(first, end, number);
  if (at == first) {
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (text.starts_with(word)) return {.text = word, .is_integer = false, .is_finite = false};
    }
    return {};
  }
  if (at != end && *at == '.') {
    const char* const fraction = at + 1;
    at = ScanDigits(fraction, end, number);
    if (at == fraction) return {};
    number.exponent = static_cast<int>(fraction - at);
    number.is_integer = false;
  }
  if (at != end && (*at == 'e' || *at == 'E')) {
    at = ScanExponent(at + 1, end, number);
    if (at == nullptr) return {};
    number.is_integer = false;
  }
  number.text = text.substr(0, at - text.data());
  return number;
}

float ToFloat(const Decimal& number) {
  float value = 0;
  if (EstimateFloat(number, &value)) return value;
  return std::strtof(std::string(number.text).c_str(), nullptr);
}

float ToFloatThroughDouble(const Decimal& number) {
  float value = 0;
  return EstimateFloat(number, &value) ? value : static_cast<float>(ToDouble(number));
}

double ToDouble(const Decimal& number) {
  if (number.is_finite && number.is_exact && number.digits <= kMaxSafeInteger &&
      std::abs(number.exponent) <= kMaxExactPower) {
    const double value = Scale(static_cast<double>(number.digits), number.exponent);
    return number.is_negative ? -value : value;
  }
  return std::strtod(std::string(number.text).c_str(), nullptr);
}

}  // namespace tensorproto
