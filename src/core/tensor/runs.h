#pragma once

#include <cstdint>
#include <vector>

#include "core/base/host.h"
#include "core/tensor/slice.h"

namespace tensorproto {

// The stretches of consecutive elements that a slice takes from a row-major tensor, in order.
// Here a Range counts elements.
class Runs {
 public:
  // All `count` elements.
  explicit Runs(uint64_t count) : next_{0, count} {}
  // `slice` must fit `shape`.
  Runs(const Shape& shape, const Slice& slice);

  bool Next(Range* run);
  // Passes over the first `count` runs at once. Call it before Next.
  void Skip(uint64_t count);

 private:
  struct Axis {
    uint64_t length;
    uint64_t stride;
    uint64_t position;
  };

  Range next_;
  std::vector<Axis> outer_;  // Innermost first.
};

}  // namespace tensorproto
