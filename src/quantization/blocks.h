// Turns quantized integers into the floats that they stand for, for TFLite and for Keras.
#pragma once

#include <cstdint>
#include <vector>

#include "core/tensor/tensor.h"

namespace tensorproto {

// How many blocks of the shape `block` a tensor has along each axis. The last may be cut short.
Shape GridOf(const Shape& whole, const Shape& block);

// A tensor of the shape `whole` is cut into blocks, which have their scales in row-major order. A
// scale for each channel is the case of blocks that span all the other axes.
struct BlockScales {
  Shape whole;
  Shape block;
  std::vector<float> scales;
  std::vector<double> zero_points;  // One for each scale, or one for all.
  bool divides = false;             // Keras divides by a channel's scale, where others multiply.
  // The blocks along one axis may be listed instead: `groups` has the block of each index there.
  std::vector<int32_t> groups;
  size_t group_axis = 0;
  int64_t group_count = 0;
};

// Gives `scale * (value - zero_point)` for each value, as float32. `stored` is the part of the
// whole tensor that starts at `origin`.
Status Dequantize(const Tensor& stored, const Shape& origin, const BlockScales& blocks,
                  Tensor* result);

// Finds out whether the largest magnitude in each block of a whole tensor is `full` or zero.
Status FillsEachBlock(const Tensor& stored, const BlockScales& blocks, double full, bool* fills);

}  // namespace tensorproto
