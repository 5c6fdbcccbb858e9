// Turns what a TFLite model stores into the values that it stands for.
#pragma once

#include <cstdint>
#include <vector>

#include "core/tensor/tensor.h"
#include "core/wire/reader.h"

namespace tensorproto::lite {

// There is one scale and one zero point for the whole tensor, or for each index along `axis`.
struct Scales {
  std::vector<float> scales;
  std::vector<int64_t> zero_points;
  int32_t axis = 0;
};

Status CheckScales(const Scales& scales, const Shape& shape);

// How many blocks of the shape `block` a tensor has along each axis. The last may be cut short.
Shape GridOf(const Shape& whole, const Shape& block);

// A tensor of the shape `whole` is cut into blocks, which have their scales in row-major order. A
// scale for each channel is the case of blocks that span all the other axes.
struct BlockScales {
  Shape whole;
  Shape block;
  std::vector<float> scales;
  std::vector<double> zero_points;  // One for each scale, or one for all.
};

// Gives `scale * (value - zero_point)` for each value, as float32. `stored` is the part of the
// whole tensor that starts at `origin`.
Status Dequantize(const tensorproto::Tensor& stored, const Shape& origin, const BlockScales& blocks,
                  tensorproto::Tensor* result);

// One level of the tree that leads to a sparse tensor's values.
struct SparseLevel {
  int32_t axis = 0;  // From the tensor's rank on, an axis of a block.
  bool is_dense = false;
  int32_t dense_size = 0;
  std::vector<int32_t> segments;
  std::vector<int32_t> indices;
};

struct SparseLayout {
  std::vector<SparseLevel> levels;
  std::vector<int32_t> block_map;  // For each axis of a block, the tensor's axis that it divides.
};

// Gives all the elements, each of `width` bytes, with zero bytes for those that are not stored. The
// caller has checked their size against its limit.
Status Densify(Reader& stored, const Shape& shape, uint64_t width, const SparseLayout& layout,
               Handle* dense);

// `stored` has the number of strings, where each starts and the last ends, and then their bytes.
Status StringsToProto(Reader& stored, const Shape& shape, Handle* proto);

}  // namespace tensorproto::lite
