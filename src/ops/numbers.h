// The elements of any numeric dtype as doubles, and back. A complex element is two doubles.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "core/tensor/tensor.h"
#include "core/tensor/windows.h"

namespace tensorproto {

// The most elements that these functions take at once.
inline constexpr size_t kNumberBlock = 1024;
using Doubles = std::array<double, 2 * kNumberBlock>;
using Integers = std::array<int64_t, kNumberBlock>;

// 64-bit integers are rounded to nearest.
void LoadDoubles(const DType& dtype, const uint8_t* from, size_t count, double* to);

// Floats round to nearest even. Integers drop the fraction and saturate, and NaN becomes 0.
void StoreDoubles(const DType& dtype, const double* from, size_t count, uint8_t* to);

// The smallest value of an integer dtype, and one more than the largest.
double LowestOf(const DType& dtype);
double LimitOf(const DType& dtype);

// The absolute value of a complex number.
double Magnitude(double real, double imaginary);

// One element for a message. A float is given as the double that it equals, which takes no tables.
std::string ExactText(const DType& dtype, const uint8_t* element);

// A tensor's elements as doubles, a block at a time.
class DoubleBlocks {
 public:
  explicit DoubleBlocks(const Tensor& tensor)
      : dtype_(*tensor.dtype), windows_(tensor, tensor.count, kNumberBlock) {}

  bool Next();

  const Windows& raw() const { return windows_; }
  size_t count() const { return windows_.count(); }
  Doubles& values() { return values_; }

 private:
  const DType& dtype_;
  Windows windows_;
  Doubles values_;
};

}  // namespace tensorproto
