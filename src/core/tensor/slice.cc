#include "core/tensor/slice.h"

#include <algorithm>

#include "core/base/limits.h"

namespace tensorproto {
namespace {

// Takes the text up to the next `separator` off the front of `text`, passing over empty pieces.
std::string_view TakePiece(std::string_view& text, char separator) {
  while (text.starts_with(separator)) text.remove_prefix(1);
  const std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(piece.size());
  return piece;
}

bool ParseNumber(std::string_view text, int64_t* number) {
  return ParseInteger(TrimSpace(text), number) && *number >= 0;
}

}  // namespace

Status CheckSlice(const Slice& slice) {
  if (slice.size() > kMaxRank) {
    return Fail(Code::kInvalidSlice, "expected a slice of at most {} axes, found {}",
                {kMaxRank, slice.size()});
  }
  for (size_t axis = 0; axis < slice.size(); ++axis) {
    const auto [start, length] = slice[axis];
    const char* expected = nullptr;
    if (slice[axis].is_whole()) {
      if (start != 0) expected = "a start of 0 for the whole axis";
    } else if (start < 0 || length < 1) {
      expected = "a start of at least 0 and a length of at least 1";
    } else if (length > kMaxSafeInteger - start) {
      expected = "an end of at most 2^53 - 1";
    }
    if (expected != nullptr) {
      return Fail(Code::kInvalidSlice,
                  "axis {} of the slice: expected {}, found start {}, length {}",
                  {axis, expected, start, length});
    }
  }
  return {};
}

Status SliceFromNumbers(const std::vector<int64_t>& numbers, Slice* slice) {
  slice->clear();
  for (size_t i = 0; i + 1 < numbers.size(); i += 2) slice->push_back({numbers[i], numbers[i + 1]});
  return CheckSlice(*slice);
}

Status ParseSlice(std::string_view spec, Slice* slice) {
  slice->clear();
  for (std::string_view left = spec, piece; !(piece = TakePiece(left, ':')).empty();) {
    Extent extent;
    std::string_view rest = piece;
    if (piece != "-" &&
        !(ParseNumber(TakePiece(rest, ','), &extent.start) &&
          ParseNumber(TakePiece(rest, ','), &extent.length) && TakePiece(rest, ',').empty())) {
      return Fail(
          Code::kInvalidSlice,
          "axis {} of the slice: expected \"start,length\" or \"-\", as in \"0,10:-\", found {}; "
          "NumPy's notation goes in brackets: {}",
          {slice->size(), Quote(piece), Quote(Format("[{}]", {spec}))});
    }
    slice->push_back(extent);
  }
  return CheckSlice(*slice);
}

std::string FormatSlice(const Slice& slice) {
  std::string spec;
  for (const Extent& extent : slice) {
    if (!spec.empty()) spec += ':';
    spec += Format(extent.is_whole() ? "-" : "{},{}", {extent.start, extent.length});
  }
  return spec;
}

Status SliceShape(const Slice& slice, const Shape& shape, Shape* result) {
  if (slice.size() != shape.size()) {
    return Fail(Code::kInvalidSlice,
                "expected a slice of rank {} for shape {}, found \"{}\" of rank {}",
                {shape.size(), ShapeText(shape), FormatSlice(slice), slice.size()});
  }
  *result = shape;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (slice[axis].is_whole()) continue;
    if (slice[axis].end() > shape[axis]) {
      return Fail(Code::kInvalidSlice,
                  "axis {} of slice \"{}\": expected an end of at most {} for shape {}, found {}",
                  {axis, FormatSlice(slice), shape[axis], ShapeText(shape), slice[axis].end()});
    }
    (*result)[axis] = slice[axis].length;
  }
  return {};
}

std::optional<Slice> Intersect(const Slice& a, const Slice& b) {
  if (a.size() != b.size()) return std::nullopt;
  Slice both = a;
  for (size_t axis = 0; axis < a.size(); ++axis) {
    if (a[axis].is_whole()) {
      both[axis] = b[axis];
    } else if (!b[axis].is_whole()) {
      const int64_t start = std::max(a[axis].start, b[axis].start);
      both[axis] = {start, std::min(a[axis].end(), b[axis].end()) - start};
      if (both[axis].length <= 0) return std::nullopt;
    }
  }
  return both;
}

}  // namespace tensorproto
