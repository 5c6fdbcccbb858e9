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

// Copies a view of the numeric tensor `flat` into row-major order.
Status Gather(const Tensor& flat, const Strided& view, Tensor* result);

}  // namespace tensorproto
