// Takes numeric tensors apart and puts them together.
#pragma once

#include <vector>

#include "core/tensor/cover.h"
#include "core/tensor/slice.h"
#include "core/tensor/tensor.h"

namespace tensorproto {

Status Cut(const Tensor& tensor, const Slice& slice, Tensor* result);

// `parts[i]` holds the elements of `slices[i]`. All must have one dtype.
Status Assemble(const Shape& shape, const std::vector<Slice>& slices,
                const std::vector<Tensor>& parts, Tensor* result);

// Joins parts along an axis that the first one has. All must have one dtype.
Status Concatenate(const std::vector<Tensor>& parts, size_t axis, Tensor* result);

}  // namespace tensorproto
