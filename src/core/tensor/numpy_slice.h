// Slices in NumPy's notation, such as "[0:2, ..., -1]".
#pragma once

#include <string_view>

#include "core/tensor/slice.h"

namespace tensorproto {

// Whether a slice string is in brackets, rather than a spec such as "0,10:-".
bool IsNumpySlice(std::string_view text);

// Gives the box that `text` takes from a tensor of `shape`, and the shape of the result, in which
// an index drops its axis and None adds one. If the result is empty, a length may be 0.
Status ResolveNumpySlice(std::string_view text, const Shape& shape, Slice* box, Shape* result);

// Gives the box where no shape is known. That works only for indices and ranges that count from
// the start, and for ":".
Status ParseNumpySlice(std::string_view text, Slice* box);

}  // namespace tensorproto
