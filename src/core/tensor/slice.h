// TensorSlice: a box within a tensor, and its two written forms.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "core/tensor/shape.h"
#include "core/wire/reader.h"

namespace tensorproto {

struct Extent {
  static constexpr int64_t kWholeAxis = -1;

  int64_t start = 0;
  int64_t length = kWholeAxis;

  bool is_whole() const { return length == kWholeAxis; }
  int64_t end() const { return start + length; }
};

using Slice = std::vector<Extent>;

// The other functions take only slices that have passed this; the readers call it.
Status CheckSlice(const Slice& slice);

// From the start and length of each axis in turn.
Status SliceFromNumbers(const std::vector<int64_t>& numbers, Slice* slice);

// Specs such as "0,10:-".
Status ParseSlice(std::string_view spec, Slice* slice);
std::string FormatSlice(const Slice& slice);

// Checks that `slice` lies within a tensor of `shape`, and gives the shape of the part.
Status SliceShape(const Slice& slice, const Shape& shape, Shape* result);

std::optional<Slice> Intersect(const Slice& a, const Slice& b);

}  // namespace tensorproto
