#include "text/shortest.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>

namespace tensorproto {
namespace {

// Adding 2^52 leaves the nearest integer in a double's low bits. A cast would check its range.
uint32_t Round(double value) { return std::bit_cast<uint64_t>(value + 0x1p52); }

// The first integer, counting from `edge` by `step`, that times ten to the `exponent` reads as
// `value`. One that is too close to the edge to tell is tried.
[[gnu::always_inline]] inline uint32_t FirstInside(double edge, int step, int exponent,
                                                   float value) {
  constexpr double kDoubt = 1e-5;
  const uint32_t inner = Round(edge + step * (0.5 + kDoubt));
  const uint32_t outer = Round(edge + step * (0.5 - kDoubt));
  if (inner == outer || std::abs(exponent) > kMaxExactPower) [[likely]]
    return inner;
  return static_cast<float>(Scale(outer, exponent)) == value ? outer : inner;
}

// Scales the numbers that round to `value` to nine or ten digits, and takes the one that ends in
// the most zeros, or the nearest of several.
[[gnu::always_inline]] inline FloatDigits Shortest(float signed_value, double below, double above) {
  const float value = std::fabs(signed_value);
  if (value == 0 || !std::isfinite(value)) return {signed_value, 0, 0, 0};
  const double exact = value;
  const int binary_exponent = static_cast<int>(std::bit_cast<uint64_t>(exact) >> 52) - 1023;
  const int exponent = ((binary_exponent * 1233) >> 12) - 8;  // 1233 / 4096 is nearly log10(2).
  const double scale = PowerOfTen(-exponent);
  const uint32_t low = FirstInside((exact + below) * 0.5 * scale, 1, exponent, value);
  const uint32_t high = FirstInside((exact + above) * 0.5 * scale, -1, exponent, value);
  const auto has_multiple = [&](uint32_t step) { return high % step <= high - low ? 1 : 0; };
  // A loop over these three, which are the usual counts, would often be mispredicted.
  int zeros = has_multiple(10) + has_multiple(100) + has_multiple(1000);
  while (zeros >= 3 && zeros < 9 && has_multiple(Round(PowerOfTen(zeros + 1))) != 0) ++zeros;
  const uint32_t step = Round(PowerOfTen(zeros));
  const uint32_t nearest = Round(exact * scale * PowerOfTen(-zeros)) * step;
  const uint32_t inside = nearest + (nearest < low ? step : 0) - (nearest > high ? step : 0);
  return {signed_value, inside, exponent, zeros};
}

}  // namespace

FloatDigits DigitsBetween(float value, double below, double above) {
  return Shortest(value, below, above);
}

void FindDigits(const uint8_t* floats, size_t count, FloatDigits* found) {
  for (size_t i = 0; i < count; ++i) {
    float value = 0;
    std::memcpy(&value, floats + i * sizeof value, sizeof value);
    const auto bits = std::bit_cast<uint32_t>(std::fabs(value));
    const float above = std::min(std::bit_cast<float>(bits + 1), FLT_MAX);
    found[i] = Shortest(value, std::bit_cast<float>(bits - 1), above);
  }
}

}  // namespace tensorproto
