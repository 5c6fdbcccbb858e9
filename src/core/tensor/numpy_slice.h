// Slices in NumPy's notation, such as "[0:2, ..., -1]".
#pragma once

#include <string_view>

#include "core/tensor/slice.h"

namespace tensorproto {

// Whether a slice string is in brackets, rather than a spec such as "0,10:-".
bool IsNumpySlice(std::string_view text);

// What a slice takes from a tensor.
struct ResolvedSlice {
  // For each axis, the first index and the number of indices. That number may be 0.
  Slice box;
  // For each axis, the step from one index to the next. It is empty if they are all 1.
  Shape steps;
  // The shape of the result, in which an index drops its axis and None adds one.
  Shape shape;
};

Status ResolveNumpySlice(std::string_view text, const Shape& shape, ResolvedSlice* resolved);

// Refuses a slice that is more than a box.
Status RequireNoSteps(const ResolvedSlice& resolved);

// Makes an index that may count from the end of its axis count from the start.
Status ResolveIndex(const Shape& shape, size_t axis, int64_t* index);

// Gives the box where no shape is known. That works only for indices and ranges that count from
// the start, and for ":".
Status ParseNumpySlice(std::string_view text, Slice* box);

}  // namespace tensorproto
