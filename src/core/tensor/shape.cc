#include "core/tensor/shape.h"

#include "core/base/limits.h"

namespace tensorproto {
namespace {

Status CheckSizes(const Shape& shape, int64_t smallest, uint64_t offset) {
  if (shape.size() > kMaxRank) {
    return FailAt(Code::kInvalidShape, offset, "expected a rank of at most {}, found a higher one",
                  {kMaxRank});
  }
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const int64_t size = shape[axis];
    if (size < smallest || size > kMaxSafeInteger) {
      return FailAt(size < 0 ? Code::kInvalidShape : Code::kLimitExceeded, offset,
                    "expected a size from {} to 2^53 - 1 for axis {}, found {}",
                    {smallest, axis, size});
    }
  }
  return {};
}

}  // namespace

uint64_t SaturatingProduct(uint64_t a, uint64_t b) {
  if (((a | b) >> 32) == 0) return a * b;
  // In halves, since a test for overflow would call a 128-bit multiplication.
  const uint64_t high = (a >> 32) * (b & UINT32_MAX) + (b >> 32) * (a & UINT32_MAX) +
                        ((a & UINT32_MAX) * (b & UINT32_MAX) >> 32);
  return ((a >> 32) != 0 && (b >> 32) != 0) || (high >> 32) != 0 ? UINT64_MAX : a * b;
}

Status CountElements(const Shape& shape, uint64_t* count, uint64_t offset) {
  TP_TRY(CheckSizes(shape, 0, offset));
  uint64_t product = 1;
  for (const int64_t size : shape) {
    // Every partial product must fit, even if a later size is 0.
    product = SaturatingProduct(product, size);
    if (product > INT64_MAX) {
      return FailAt(Code::kInvalidShape, offset,
                    "expected fewer than 2^63 elements, found shape {}", {ShapeText(shape)});
    }
  }
  *count = product;
  return {};
}

Status CheckPartialSizes(const Shape& sizes) { return CheckSizes(sizes, kUnknownSize, kNoOffset); }

std::string ShapeText(const Shape& shape) {
  std::string text;
  for (const int64_t size : shape) text += Format(text.empty() ? "{}" : ", {}", {size});
  return Format("[{}]", {text});
}

Shape Unravel(uint64_t position, const Shape& shape) {
  Shape index = shape;
  for (size_t axis = shape.size(); axis-- > 0;) {
    index[axis] = static_cast<int64_t>(position % shape[axis]);
    position /= shape[axis];
  }
  return index;
}

}  // namespace tensorproto
