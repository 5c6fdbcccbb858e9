// Takes numeric tensors apart and puts them together.
#pragma once

#include <vector>

#include "tensor/slice.h"
#include "tensor/tensor.h"

namespace tensorproto {

Status Cut(const Tensor& tensor, const Slice& slice, Tensor* result);

// Checks that the slices cover a tensor of `shape` exactly once, and names a gap or an overlap.
Status CheckCover(const Shape& shape, std::vector<Slice> slices);

// `parts[i]` holds the elements of `slices[i]`. All must have one dtype.
Status Assemble(const Shape& shape, const std::vector<Slice>& slices,
                const std::vector<Tensor>& parts, Tensor* result);

}  // namespace tensorproto
