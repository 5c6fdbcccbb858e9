#pragma once

#include "core/tensor/tensor.h"

namespace tensorproto {

// @typescript OVERFLOWS
enum class Overflow : uint8_t {
  // Integers wrap, and fractions and imaginary parts are dropped. From floats to integers, values
  // saturate and NaN becomes 0.
  kAllow,
  // Any change but the rounding of a float is an error.
  kRefuse,
  // The rounding of a safe integer is an error too. This is for numbers that came with no dtype.
  kKeepIntegers,
};

Status Cast(const Tensor& from, const DType& dtype, Overflow overflow, Tensor* result);

}  // namespace tensorproto
