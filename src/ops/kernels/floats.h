// The inner loops of stats, compare and the search for NaN, for values that a float32 holds. They
// take a block that is in the cache, and go through it once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tensorproto {

// Whether any element has all its exponent bits set. `exponents` has those bits for each element of
// eight bytes. The bytes up to the next multiple of 32 are read, and must be zero.
bool HasNonFinite(const uint8_t* bytes, size_t size, uint64_t exponents);

// The sums are not finite unless all the values are.
struct FloatSums {
  float min;
  float max;
  double sum;
  double squares;
  uint32_t zeros;
};

FloatSums SumFloats(const float* values, size_t count);

// The sum of the squares of the distances from `centre`.
double SumSquaresAround(const float* values, size_t count, double centre);

// The values must lie within the edges, which are evenly spaced.
void AddFloatsToBins(const float* values, size_t count, std::span<const double> edges,
                     uint64_t* counts);

// These are the sums of the squares of `a - b`, and of `a`.
struct SquareSums {
  double errors = 0;
  double firsts = 0;
};

// The squares are not finite unless all the values are, and the rest then means nothing.
struct FloatErrors {
  SquareSums squares;
  double max_error;
  double max_relative_error;
  uint64_t mismatches;
};

// `count` is even.
FloatErrors MeasureErrors(const float* a, const float* b, size_t count, double rtol, double atol);

// Gives `a - b`, which is 0 for two NaNs or the same infinity. `count` is rounded up
// to an even number.
void SubtractDoubles(const double* a, const double* b, size_t count, double* to);

}  // namespace tensorproto
