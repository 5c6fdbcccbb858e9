#pragma once

#include <cstdint>

#include "core/tensor/tensor.h"
#include "ops/kernels/floats.h"

namespace tensorproto {

// As in NumPy's isclose: a matches b if |a - b| <= atol + rtol * |b|. NaN matches NaN.
struct Tolerance {
  double rtol = 0;
  double atol = 0;

  double Allowed(double magnitude) const { return atol + rtol * magnitude; }
};

struct Comparison {
  static constexpr int64_t kNowhere = -1;

  uint64_t mismatches = 0;
  int64_t first_mismatch = kNowhere;
  // Infinite where only one side is NaN or infinite.
  double max_error = 0;
  int64_t max_error_at = kNowhere;
  double max_relative_error = 0;
  SquareSums squares;

  // The Euclidean norm of a - b over that of a. It is infinite if a is all zeros, and NaN if a
  // value that differs is not finite.
  double relative_norm() const;
};

// The shapes must agree. Numeric dtypes may differ; the errors of other dtypes stay 0.
// `relative_norm` needs `with_norm`, which costs time only where parts agree.
Status Compare(const Tensor& a, const Tensor& b, Tolerance tolerance, Comparison* result,
               bool with_norm = false);

// Whether dtype, shape and elements agree.
bool Equals(const Tensor& a, const Tensor& b, Tolerance tolerance);

// a - b as float64; its magnitude if either is complex. It is 0 where both are NaN or the same
// infinity.
Status Difference(const Tensor& a, const Tensor& b, Tensor* result);

}  // namespace tensorproto
