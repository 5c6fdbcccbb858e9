// Checks that slices fill a tensor.
#pragma once

#include <vector>

#include "core/tensor/slice.h"

namespace tensorproto {

// Checks that the slices cover a tensor of `shape` exactly once, and names a gap or an overlap.
Status CheckCover(const Shape& shape, std::vector<Slice> slices);

}  // namespace tensorproto
