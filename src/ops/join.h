// Puts numeric tensors of one dtype together.
#pragma once

#include <vector>

#include "core/tensor/slice.h"
#include "core/tensor/tensor.h"

namespace tensorproto {

// `parts[i]` holds the elements of `slices[i]`.
Status Assemble(const Shape& shape, const std::vector<Slice>& slices,
                const std::vector<Tensor>& parts, Tensor* result);

// At least one tensor. After the last come more that differ from it only in their data, as in a
// batch, of which `alike` has just that.
struct Parts {
  std::vector<Tensor> tensors;
  std::vector<Handle> alike;
};

// The first joins along an axis that the parts have, and the second along a new one.
Status Concatenate(const Parts& parts, int64_t axis, Tensor* result);
Status Stack(const Parts& parts, int64_t axis, Tensor* result);

}  // namespace tensorproto
