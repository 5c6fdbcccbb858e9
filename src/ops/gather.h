// Copies a strided view of a tensor into row-major order: a slice, a transposition or an ndarray.
#pragma once

#include <cstdint>

#include "core/tensor/tensor.h"

namespace tensorproto {

// A view of an array, in elements. Strides may be zero or negative.
struct Strided {
  Shape shape;
  Shape strides;
  int64_t offset = 0;
};

// The view that is the whole of a row-major tensor.
Strided WholeOf(const Shape& shape);

// Checks that a view with at least one element lies within an array of `available` elements.
Status CheckView(const Strided& view, uint64_t available);

// `source` must be numeric. Only its elements count, not its shape.
Status Gather(const Tensor& source, const Strided& view, Tensor* result);

}  // namespace tensorproto
