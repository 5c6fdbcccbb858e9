#include "text/decimal.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdlib>

#include "core/base/limits.h"
#include "text/exact_parse.h"

namespace tensorproto {
namespace {

bool IsDigit(char letter) { return letter >= '0' && letter <= '9'; }

// Adds the digits at `at` to the number's, and returns their end.
const char* ScanDigits(const char* at, const char* end, Decimal& number) {
  constexpr uint64_t kEightDigits = 100'000'000;
  uint64_t digits = number.digits;
  for (; end - at >= 8 && digits < UINT64_MAX / kEightDigits - 1; at += 8) {
    const uint64_t eight = fast_float::read_u64(at);
    if (!fast_float::is_made_of_eight_digits_fast(eight)) break;
    digits = digits * kEightDigits + fast_float::parse_eight_digits_unrolled(eight);
  }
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
  return ParseFloat(number.text);
}

float ToFloatThroughDouble(const Decimal& number) {
  float value = 0;
  return EstimateFloat(number, &value) ? value : static_cast<float>(ToDouble(number));
}

double ToDouble(const Decimal& number) {
  if (!number.is_finite || !number.is_exact) return ParseDouble(number.text);
  if (number.digits <= kMaxSafeInteger && std::abs(number.exponent) <= kMaxExactPower) {
    const double value = Scale(static_cast<double>(number.digits), number.exponent);
    return number.is_negative ? -value : value;
  }
  const fast_float::adjusted_mantissa rounded =
      fast_float::compute_float<fast_float::binary_format<double>>(number.exponent, number.digits);
  if (rounded.power2 < 0) return ParseDouble(number.text);
  double value = 0;
  fast_float::to_float(number.is_negative, rounded, value);
  return value;
}

}  // namespace tensorproto
