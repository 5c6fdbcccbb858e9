// Takes elements, slices and transpositions of a tensor, as NumPy does.
#pragma once

#include <cstdint>

#include "core/tensor/numpy_slice.h"
#include "core/tensor/tensor.h"

namespace tensorproto {

// Makes an axis that may count from the end count from the start.
Status ResolveAxis(const Shape& shape, int64_t* axis);

// Finds an element's row-major position. A negative index counts from the end of its axis.
Status PositionOf(const Shape& index, const Shape& shape, uint64_t* position);

// These take only numeric tensors.
Status Cut(const Tensor& tensor, const ResolvedSlice& resolved, Tensor* result);
Status Transpose(const Tensor& tensor, const Shape& axes, Tensor* result);

}  // namespace tensorproto
