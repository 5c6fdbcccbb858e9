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
