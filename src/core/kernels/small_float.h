// float16, bfloat16, the five float8 types and float4 differ only in these parameters.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorproto {

struct SmallFloat {
  enum class Specials : uint8_t {
    kIeee,     // The top exponent is for infinity and NaN.
    kFinite,   // No infinity; all ones is NaN.
    kOneZero,  // No infinity and no -0; the sign bit alone is NaN.
    kNone,     // Neither infinity nor NaN.
  };

  uint8_t exponent_bits;
  uint8_t mantissa_bits;
  uint8_t bias;
  Specials specials;
};

// `bits` holds each value's bits in its low end.
void WidenFloats(SmallFloat format, const int64_t* bits, size_t count, double* out);

// Rounds to nearest, ties to even. Too large a value becomes infinity or, without one, NaN. Without
// either it becomes the largest value, and a NaN becomes a zero of the other sign, as in ml_dtypes.
void NarrowFloats(SmallFloat format, const double* values, size_t count, int64_t* out);

}  // namespace tensorproto
