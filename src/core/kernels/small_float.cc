#include "core/kernels/small_float.h"

#include <bit>
#include <cmath>

namespace tensorproto {
namespace {

using Specials = SmallFloat::Specials;

constexpr int kDoubleMantissa = 52;
constexpr int kDoubleBias = 1023;

double PowerOfTwo(int exponent) {
  return std::bit_cast<double>(static_cast<uint64_t>(kDoubleBias + exponent) << kDoubleMantissa);
}

// A normal value differs from its double only by a shift and a change of bias.
struct Constants {
  explicit Constants(SmallFloat format)
      : sign(uint64_t{1} << (format.exponent_bits + format.mantissa_bits)),
        smallest_normal(uint64_t{1} << format.mantissa_bits),
        largest(format.specials == Specials::kIeee     ? sign - smallest_normal - 1
                : format.specials == Specials::kFinite ? sign - 2
                                                       : sign - 1),
        shift(kDoubleMantissa - format.mantissa_bits),
        rebias(static_cast<uint64_t>(kDoubleBias - format.bias) << format.mantissa_bits),
        subnormal_step(PowerOfTwo(1 - format.bias - format.mantissa_bits)) {}

  uint64_t sign;
  uint64_t smallest_normal;
  uint64_t largest;  // One more is infinity or, without one, NaN.
  int shift;
  uint64_t rebias;
  double subnormal_step;
};

}  // namespace

void WidenFloats(SmallFloat format, const int64_t* bits, size_t count, double* out) {
  const Constants c(format);
  const uint64_t infinity = format.specials == Specials::kIeee ? c.largest + 1 : 0;
  const uint64_t lone_nan = format.specials == Specials::kOneZero ? c.sign : UINT64_MAX;
  const int sign_shift = std::countl_zero(c.sign);
  for (size_t i = 0; i < count; ++i) {
    const auto all = static_cast<uint64_t>(bits[i]);
    const uint64_t magnitude = all & (c.sign - 1);
    double value = std::bit_cast<double>((magnitude + c.rebias) << c.shift);
    if (magnitude < c.smallest_normal) {
      value = all == lone_nan ? NAN : static_cast<int32_t>(magnitude) * c.subnormal_step;
    } else if (magnitude > c.largest) {
      value = magnitude == infinity ? INFINITY : NAN;
    }
    out[i] = std::bit_cast<double>(std::bit_cast<uint64_t>(value) | (all & c.sign) << sign_shift);
  }
}

void NarrowFloats(SmallFloat format, const double* values, size_t count, int64_t* out) {
  const Constants c(format);
  const uint64_t quiet_bit = format.specials == Specials::kIeee ? c.smallest_normal / 2 : 0;
  const uint64_t signless = format.specials == Specials::kOneZero ? 0 : UINT64_MAX;
  const double lowest_normal = PowerOfTwo(1 - format.bias);
  const double per_step = 1 / c.subnormal_step;
  const int sign_shift = std::countl_zero(c.sign);
  for (size_t i = 0; i < count; ++i) {
    const double size = std::fabs(values[i]);
    const auto wide = std::bit_cast<uint64_t>(size);
    // Adding just under a half, and the last kept bit, rounds ties to even.
    const uint64_t half = (uint64_t{1} << (c.shift - 1)) - 1 + (wide >> c.shift & 1);
    uint64_t magnitude = ((wide + half) >> c.shift) - c.rebias;
    uint64_t sign = std::bit_cast<uint64_t>(values[i]) >> sign_shift & c.sign;
    if (size < lowest_normal) {
      magnitude = static_cast<int32_t>(std::nearbyint(size * per_step));
    } else if (magnitude > c.largest && format.specials != Specials::kNone) {
      magnitude = (c.largest + 1) | (std::isnan(size) ? quiet_bit : 0);
    } else if (magnitude > c.largest) {
      magnitude = std::isnan(size) ? 0 : c.largest;
      if (std::isnan(size)) sign ^= c.sign;
    }
    out[i] = static_cast<int64_t>(magnitude == signless ? 0 : magnitude | sign);
  }
}

}  // namespace tensorproto
