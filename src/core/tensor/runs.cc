#include "core/tensor/runs.h"

#include <algorithm>

namespace tensorproto {

Runs::Runs(const Shape& shape, const Slice& slice) : next_{0, 1} {
  if (std::ranges::find(shape, 0) != shape.end() ||
      std::ranges::find(slice, 0, &Extent::length) != slice.end()) {
    next_.size = 0;
    return;
  }
  uint64_t stride = 1;
  for (size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) {
    const auto length =
        static_cast<uint64_t>(slice[axis].is_whole() ? shape[axis] : slice[axis].length);
    next_.offset += slice[axis].start * stride;
    if (next_.size == stride) {
      next_.size *= length;  // Every axis inside this one is whole.
    } else if (length > 1) {
      outer_.push_back({length, stride, 0});
    }
  }
}

void Runs::Skip(uint64_t count) {
  for (Axis& axis : outer_) {
    axis.position = count % axis.length;
    next_.offset += axis.position * axis.stride;
    count /= axis.length;
  }
  if (count != 0) next_.size = 0;
}

bool Runs::Next(Range* run) {
  if (next_.size == 0) return false;
  *run = next_;
  for (Axis& axis : outer_) {
    next_.offset += axis.stride;
    if (++axis.position < axis.length) return true;
    next_.offset -= axis.length * axis.stride;
    axis.position = 0;
  }
  next_.size = 0;
  return true;
}

}  // namespace tensorproto
