#include "formats/tflite/values.h"

#include <algorithm>

#include "core/wire/numbers.h"
#include "listing/proto_builder.h"
#include "ops/numbers.h"

namespace tensorproto::lite {
namespace {

bool Covers(const BlockScales& blocks, const Shape& origin, const Shape& part) {
  const size_t rank = blocks.whole.size();
  if (blocks.block.size() != rank || origin.size() != rank || part.size() != rank) return false;
  for (size_t axis = 0; axis < rank; ++axis) {
    if (blocks.block[axis] < 1 || origin[axis] < 0) return false;
    if (origin[axis] + part[axis] > blocks.whole[axis]) return false;
  }
  uint64_t count = 0;
  return CountElements(GridOf(blocks.whole, blocks.block), &count).ok() &&
         count == blocks.scales.size() &&
         (blocks.zero_points.size() == 1 || blocks.zero_points.size() == count);
}

// Goes through a part of a tensor in runs of elements that lie in one row and one block.
class BlockWalk {
 public:
  BlockWalk(const BlockScales& blocks, const Shape& origin, const Shape& part)
      : block_(blocks.block),
        grid_(GridOf(blocks.whole, blocks.block)),
        origin_(origin),
        part_(part),
        at_(origin) {}

  // Gives the length of the next run, and the position of its block among all.
  uint64_t Next(size_t* position) {
    *position = 0;
    if (at_.empty()) return 1;
    for (size_t axis = 0; axis < at_.size(); ++axis)
      *position = *position * grid_[axis] + at_[axis] / block_[axis];
    size_t axis = at_.size() - 1;
    const int64_t length =
        std::min(block_[axis] - at_[axis] % block_[axis], EndOf(axis) - at_[axis]);
    for (at_[axis] += length; axis > 0 && at_[axis] == EndOf(axis); ++at_[--axis])
      at_[axis] = origin_[axis];
    return length;
  }

 private:
  int64_t EndOf(size_t axis) const { return origin_[axis] + part_[axis]; }

  const Shape& block_;
  const Shape grid_;
  const Shape& origin_;
  const Shape& part_;
  Shape at_;
};

}  // namespace

Status CheckScales(const Scales& scales, const Shape& shape) {
  const int64_t count = std::ssize(scales.scales);
  const bool has_axis = scales.axis >= 0 && scales.axis < std::ssize(shape);
  const bool fits = count == 1 || (has_axis && shape[scales.axis] == count);
  if (fits && std::ssize(scales.zero_points) == count) return {};
  return Fail(Code::kMalformed,
              "expected a scale and a zero point for each index of axis {} of {}, found {} and {}",
              {scales.axis, ShapeText(shape), count, scales.zero_points.size()});
}

Shape GridOf(const Shape& whole, const Shape& block) {
  Shape grid(whole.size());
  for (size_t axis = 0; axis < grid.size(); ++axis)
    grid[axis] = (whole[axis] + block[axis] - 1) / block[axis];
  return grid;
}

Status Dequantize(const tensorproto::Tensor& stored, const Shape& origin, const BlockScales& scales,
                  tensorproto::Tensor* result) {
  if (stored.count > 0 && !Covers(scales, origin, stored.shape))
    return Fail(Code::kMalformed, "expected a scale and a zero point for each block");
  const DType& dtype = *FindDType(tensorflow::DT_FLOAT);
  *result = {.dtype = &dtype, .shape = stored.shape, .count = stored.count};
  Output out(dtype.array, result->byte_size());
  if (stored.count == 0) return out.Finish(&result->data);
  BlockWalk walk(scales, origin, stored.shape);
  size_t position = 0;
  uint64_t left = 0;
  for (DoubleBlocks blocks(stored); !out.failed() && blocks.Next();) {
    Doubles& values = blocks.values();
    for (size_t i = 0; i < blocks.count(); ++i, --left) {
      if (left == 0) left = walk.Next(&position);
      const double zero = scales.zero_points[scales.zero_points.size() == 1 ? 0 : position];
      values[i] = scales.scales[position] * (values[i] - zero);
    }
    const size_t size = blocks.count() * dtype.width();
    StoreDoubles(dtype, values.data(), blocks.count(), out.Reserve(size));
    out.Commit(size);
  }
  return out.Finish(&result->data);
}

Status StringsToProto(Reader& stored, const Shape& shape, Handle* proto) {
  uint64_t count = 0;
  TP_TRY(CountElements(shape, &count));
  const auto misfit = [&] {
    return Fail(Code::kSizeMismatch, "expected {} in its {}, found other offsets",
                {Plural(count, "string"), Plural(stored.size(), "byte")});
  };
  const auto number = [&](uint64_t i) { return ReadFixed<uint32_t>(stored, i * sizeof(uint32_t)); };
  if (count + 2 > stored.size() / sizeof(uint32_t) || number(0) != count) return misfit();
  const auto write = [&](ProtoBuilder& out) -> Status {
    out.Header(tensorflow::DT_STRING, shape);
    for (uint64_t i = 1; i <= count; ++i) {
      const uint32_t start = number(i);
      const uint32_t end = number(i + 1);
      if (start > end || end > stored.size()) return misfit();
      out.Field(kStringVal, Range{start, end - start});
    }
    return {};
  };
  return BuildProto(stored, write, proto);
}

}  // namespace tensorproto::lite
