// A sparse tensor is a tree with a level for each axis, and then for each axis of its blocks. A
// dense level has every index, and a compressed one lists those under which there are values.
#include "core/base/limits.h"
#include "core/wire/output.h"
#include "formats/tflite/values.h"

namespace tensorproto::lite {
namespace {

Status Misfit() {
  return Fail(Code::kMalformed, "the indices of its sparse values do not fit its shape");
}

// How many indices a level has, and how far apart they lie among the dense elements.
struct Step {
  int64_t size = 0;
  int64_t stride = 0;
};

Status FindSteps(const Shape& shape, const SparseLayout& layout, std::vector<Step>* steps) {
  const size_t rank = shape.size();
  std::vector<Step> axes(rank + layout.block_map.size());
  if (layout.levels.size() != axes.size() || axes.size() > kMaxRank) return Misfit();
  int64_t stride = 1;
  for (size_t axis = rank; axis-- > 0; stride *= shape[axis]) axes[axis] = {shape[axis], stride};

  std::vector<bool> is_seen(axes.size());
  for (const SparseLevel& level : layout.levels) {
    const auto axis = static_cast<size_t>(level.axis);
    if (axis >= axes.size() || is_seen[axis]) return Misfit();
    is_seen[axis] = true;
    if (axis < rank) continue;
    const auto divided = static_cast<size_t>(layout.block_map[axis - rank]);
    const int64_t block = level.dense_size;
    if (divided >= rank || block <= 0 || axes[divided].size % block != 0) return Misfit();
    axes[axis] = {block, axes[divided].stride};
    axes[divided] = {axes[divided].size / block, axes[divided].stride * block};
  }
  for (const SparseLevel& level : layout.levels) steps->push_back(axes[level.axis]);
  return {};
}

class Scatterer {
 public:
  Scatterer(Reader& stored, uint64_t width, const SparseLayout& layout,
            const std::vector<Step>& steps, std::vector<uint8_t>& dense)
      : stored_(stored), width_(width), layout_(layout), steps_(steps), dense_(dense) {}

  // `node` counts the nodes of this depth, and `position` is the first element under it.
  bool Visit(size_t depth, uint64_t node, uint64_t position) {
    if (depth == steps_.size()) return Take(position);
    const SparseLevel& level = layout_.levels[depth];
    const auto [size, stride] = steps_[depth];
    if (level.is_dense) {
      for (int64_t index = 0; index < size; ++index) {
        if (!Visit(depth + 1, node * size + index, position + index * stride)) return false;
      }
      return true;
    }
    if (node + 1 >= level.segments.size()) return false;
    const int32_t start = level.segments[node];
    const int32_t end = level.segments[node + 1];
    if (start < 0 || start > end || end > std::ssize(level.indices) || end - start > size)
      return false;
    for (int32_t child = start; child < end; ++child) {
      const int32_t index = level.indices[child];
      if (index < 0 || index >= size || !Visit(depth + 1, child, position + index * stride))
        return false;
    }
    return true;
  }

  bool is_done() const { return taken_ == stored_.size(); }

 private:
  bool Take(uint64_t position) {
    if (taken_ + width_ > stored_.size()) return false;
    std::memcpy(&dense_[position * width_], stored_.Peek(taken_, width_), width_);
    taken_ += width_;
    return true;
  }

  Reader& stored_;
  uint64_t width_;
  const SparseLayout& layout_;
  const std::vector<Step>& steps_;
  std::vector<uint8_t>& dense_;
  uint64_t taken_ = 0;
};

}  // namespace

Status Densify(Reader& stored, const Shape& shape, uint64_t width, const SparseLayout& layout,
               Handle* dense) {
  uint64_t count = 0;
  TP_TRY(CountElements(shape, &count));
  const uint64_t size = SaturatingProduct(count, width);
  if (size > kMaxEncodedBytes) return OutOfMemory(size);
  if (size == 0) return Misfit();
  std::vector<Step> steps;
  TP_TRY(FindSteps(shape, layout, &steps));
  // Blocks do not come in the order of the elements, so the result is put together in the heap.
  std::vector<uint8_t> elements(size);
  Scatterer scatterer(stored, width, layout, steps, elements);
  if (!scatterer.Visit(0, 0, 0) || !scatterer.is_done()) return Misfit();
  *dense = host::Adopt(ArrayType::kUint8, elements.data(), elements.size());
  return *dense == kNoHandle ? OutOfMemory(size) : Status();
}

}  // namespace tensorproto::lite
