#include "quantization/blocks.h"

#include <algorithm>
#include <cmath>

#include "core/wire/output.h"
#include "ops/numbers.h"
#include "tensorflow/types.pb.h"

namespace tensorproto {
namespace {

// Gives the position of each element's block, for a part of a tensor in row-major order.
class BlockWalk {
 public:
  BlockWalk(const BlockScales& blocks, const Shape& origin, const Shape& part)
      : blocks_(blocks), origin_(origin), part_(part), at_(origin) {}

  // Checks that every element has a scale and a zero point. It must come before `Next`.
  Status Start() {
    const size_t rank = blocks_.whole.size();
    uint64_t count = 0;
    const bool fits = FitsShapes(rank) && FitsGroups(rank) && CountElements(grid_, &count).ok() &&
                      count == blocks_.scales.size() &&
                      (blocks_.zero_points.size() == 1 || blocks_.zero_points.size() == count);
    if (!fits) return Fail(Code::kMalformed, "expected a scale and a zero point for each block");
    StartRow();
    return {};
  }

  size_t Next() {
    if (at_.empty()) return 0;
    const size_t last = at_.size() - 1;
    const size_t position = row_ + BlockAlong(last);
    if (++at_[last] == EndOf(last)) {
      for (size_t axis = last; axis > 0 && at_[axis] == EndOf(axis); ++at_[--axis])
        at_[axis] = origin_[axis];
      if (at_[0] < EndOf(0)) StartRow();
    }
    return position;
  }

 private:
  bool FitsShapes(size_t rank) {
    if (blocks_.block.size() != rank || origin_.size() != rank || part_.size() != rank)
      return false;
    for (size_t axis = 0; axis < rank; ++axis) {
      if (blocks_.block[axis] < 1 || origin_[axis] < 0 || EndOf(axis) > blocks_.whole[axis])
        return false;
    }
    grid_ = GridOf(blocks_.whole, blocks_.block);
    return true;
  }

  bool FitsGroups(size_t rank) {
    const std::vector<int32_t>& groups = blocks_.groups;
    const size_t axis = blocks_.group_axis;
    if (groups.empty()) return true;
    if (axis >= rank || std::ssize(groups) != blocks_.whole[axis]) return false;
    grid_[axis] = blocks_.group_count;
    const auto [least, most] = std::ranges::minmax(groups);
    return least >= 0 && most < grid_[axis];
  }

  int64_t EndOf(size_t axis) const { return origin_[axis] + part_[axis]; }

  size_t BlockAlong(size_t axis) const {
    if (axis == blocks_.group_axis && !blocks_.groups.empty()) return blocks_.groups[at_[axis]];
    // A division takes longer than all the rest of an element's work, and few need one.
    if (grid_[axis] == 1) return 0;
    return blocks_.block[axis] == 1 ? at_[axis] : at_[axis] / blocks_.block[axis];
  }

  void StartRow() {
    row_ = 0;
    for (size_t axis = 0; axis + 1 < at_.size(); ++axis)
      row_ = (row_ + BlockAlong(axis)) * grid_[axis + 1];
  }

  const BlockScales& blocks_;
  const Shape& origin_;
  const Shape& part_;
  Shape grid_;
  Shape at_;
  size_t row_ = 0;  // The position of the first block that the present row runs through.
};

}  // namespace

Shape GridOf(const Shape& whole, const Shape& block) {
  Shape grid(whole.size());
  for (size_t axis = 0; axis < grid.size(); ++axis)
    grid[axis] = (whole[axis] + block[axis] - 1) / block[axis];
  return grid;
}

Status Dequantize(const Tensor& stored, const Shape& origin, const BlockScales& scales,
                  Tensor* result) {
  BlockWalk walk(scales, origin, stored.shape);
  if (stored.count > 0) TP_TRY(walk.Start());
  const DType& dtype = *FindDType(tensorflow::DT_FLOAT);
  *result = {.dtype = &dtype, .shape = stored.shape, .count = stored.count};
  Output out(dtype.array, result->byte_size());
  if (stored.count == 0) return out.Finish(&result->data);
  for (DoubleBlocks blocks(stored); !out.failed() && blocks.Next();) {
    Doubles& values = blocks.values();
    for (size_t i = 0; i < blocks.count(); ++i) {
      const size_t position = walk.Next();
      const double scale = scales.scales[position];
      values[i] -= scales.zero_points[scales.zero_points.size() == 1 ? 0 : position];
      values[i] = scales.divides ? values[i] / scale : values[i] * scale;
    }
    const size_t size = blocks.count() * dtype.width();
    StoreDoubles(dtype, values.data(), blocks.count(), out.Reserve(size));
    out.Commit(size);
  }
  return out.Finish(&result->data);
}

Status FillsEachBlock(const Tensor& stored, const BlockScales& scales, double full, bool* fills) {
  *fills = true;
  if (stored.count == 0) return {};
  const Shape origin(stored.shape.size());
  BlockWalk walk(scales, origin, stored.shape);
  TP_TRY(walk.Start());
  std::vector<double> largest(scales.scales.size());
  for (DoubleBlocks blocks(stored); blocks.Next();) {
    for (size_t i = 0; i < blocks.count(); ++i) {
      double& own = largest[walk.Next()];
      own = std::max(own, std::abs(blocks.values()[i]));
    }
  }
  *fills = std::ranges::all_of(largest, [&](double each) { return each == full || each == 0; });
  return {};
}

}  // namespace tensorproto
