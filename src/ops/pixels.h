// Converts pictures of 1 to 4 channels: grey, grey and alpha, RGB, RGBA.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "core/tensor/tensor.h"

namespace tensorproto {

inline constexpr size_t kMaxChannels = 4;

// The values that stand for black and white.
struct Levels {
  double black;
  double white;
};

// How the pixels of a source or a result are stored.
struct PixelFormat {
  const DType* dtype = nullptr;
  size_t channels = 0;
  bool is_planar = false;
  // Without these, white is 1 for floats and bool, 65535 for uint16 and 255 for other integers.
  std::optional<Levels> levels;
};

// Where a picture's rows lie in a tensor's elements.
struct PixelRows {
  int64_t height = 0;
  int64_t width = 0;
  // A negative stride puts the bottom row first. A plane is `height` strides long.
  int64_t stride = 0;
};

// Each channel of the result has its mean taken off, and is then divided by its deviation.
struct Normalization {
  std::array<double, kMaxChannels> mean{};
  std::array<double, kMaxChannels> deviation{1, 1, 1, 1};
};

struct PixelConversion {
  PixelRows rows;
  PixelFormat from;
  PixelFormat to;
  std::optional<Normalization> normalization;
};

// Finds the rows and the channels from a tensor's shape, given whether it is planar. Leading axes
// of size 1 are passed over.
Status MeasurePicture(const Tensor& picture, PixelRows* rows, PixelFormat* format);

// Gives [height, width, channels] or, if planar, [channels, height, width]. Colour becomes grey by
// its luma, and a missing alpha is opaque.
Status ConvertPixels(const Tensor& source, const PixelConversion& conversion, Tensor* result);

}  // namespace tensorproto
