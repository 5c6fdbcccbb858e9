// Finds the largest values of a real tensor. NaN counts as larger than any number, -0 equals 0, and
// of equal values the one with the lower index comes first.
#pragma once

#include <cstdint>

#include "core/tensor/tensor.h"

namespace tensorproto {

// Gives int32 indices along `axis`, which may count from the end, and drops that axis.
Status Argmax(const Tensor& tensor, int64_t axis, Tensor* indices);

// Gives the `k` largest values along the last axis, largest first, and their int32 indices.
Status TopK(const Tensor& tensor, int64_t k, Tensor* values, Tensor* indices);

}  // namespace tensorproto
