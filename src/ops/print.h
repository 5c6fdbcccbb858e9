#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "core/tensor/tensor.h"

namespace tensorproto {

// As in NumPy's print options.
struct PrintOptions {
  uint64_t threshold = 1000;
  uint64_t edge_items = 3;
  size_t line_width = 80;
};

// The dtype and shape, then the elements, with ellipses if there are more than the threshold. The
// text has no control characters but line feeds.
std::string PrintTensor(const Tensor& tensor, const PrintOptions& options);

// The element at a row-major position.
std::string PrintElement(const Tensor& tensor, uint64_t position);

}  // namespace tensorproto
