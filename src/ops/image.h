// Images of 1 to 4 channels: grey, grey and alpha, RGB, RGBA.
#pragma once

#include <optional>

#include "core/tensor/tensor.h"

namespace tensorproto {

// The values that stand for black and white.
struct Levels {
  double black;
  double white;
};

// Takes [height, width], [height, width, channels] or a batch of one, and gives [height, width,
// channels] of `dtype`. Colour becomes grey by its luma, and a missing alpha is opaque. Without
// `levels`, white is 1 for floats and bool, 65535 for uint16 and 255 for other integers.
Status ConvertImage(const Tensor& image, std::optional<Levels> levels, int64_t channels,
                    const DType& dtype, Tensor* result);

}  // namespace tensorproto
