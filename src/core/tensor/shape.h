#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/status.h"

namespace tensorproto {

using Shape = std::vector<int64_t>;

// A shape in a signature, a list or a handle: no value if the rank is unknown, and kUnknownSize for
// an axis of unknown size.
using PartialShape = std::optional<Shape>;
inline constexpr int64_t kUnknownSize = -1;

// Checks a tensor's shape by TensorFlow's rules and gives its number of elements. `offset` is only
// for the error.
Status CountElements(const Shape& shape, uint64_t* count, uint64_t offset = kNoOffset);

// This checks the rank and sizes, which may be unknown.
Status CheckPartialSizes(const Shape& sizes);

// "[2, 3]". Also serves for an index.
std::string ShapeText(const Shape& shape);

// The index of the element at a row-major position.
Shape Unravel(uint64_t position, const Shape& shape);

// Stops at UINT64_MAX, so that a size computed from hostile numbers still fails its limit.
uint64_t SaturatingProduct(uint64_t a, uint64_t b);

}  // namespace tensorproto
