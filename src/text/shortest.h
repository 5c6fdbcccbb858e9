// The fewest digits that tell a float from its neighbours. A float32, or anything narrower, has so
// few that doubles can work them out, twice as fast as std::to_chars. Dragonbox does float64.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace tensorproto {

inline constexpr int kMaxPower = 64;
// A double holds the powers of ten up to this one exactly.
inline constexpr int kMaxExactPower = 22;

inline constexpr auto kPowers = [] {
  std::array<double, 2 * kMaxPower + 1> powers{};
  long double power = 1;
  for (int i = 0; i <= kMaxPower; ++i, power *= 10) {
    powers[kMaxPower + i] = static_cast<double>(power);
    powers[kMaxPower - i] = static_cast<double>(1 / power);
  }
  return powers;
}();

inline double PowerOfTen(int exponent) { return kPowers[kMaxPower + exponent]; }

// Rounds correctly if both the digits and the power are exact as doubles.
inline double Scale(double digits, int exponent) {
  return exponent < 0 ? digits / PowerOfTen(-exponent) : digits * PowerOfTen(exponent);
}

// A float's shortest form: a number of nine or ten digits, times ten to the `exponent`. Zero, NaN
// and the infinities have no digits.
struct FloatDigits {
  float value;
  uint32_t digits;
  int exponent;
  int zeros;  // At the end of the digits.
};

// `below` and `above` are the neighbours of the value's magnitude in its own dtype.
FloatDigits DigitsBetween(float value, double below, double above);

// This is apart from printing, so that the processor can work on several float32 values at once.
// No result lies above the largest float32, which TF Serving would refuse.
void FindDigits(const uint8_t* floats, size_t count, FloatDigits* found);

}  // namespace tensorproto
