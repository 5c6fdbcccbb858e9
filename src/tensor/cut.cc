#include "tensor/cut.h"

#include <algorithm>

#include "tensor/runs.h"
#include "wire/output.h"

namespace tensorproto {
namespace {

// The functions below take boxes: slices with every length spelled out.

// The number of elements that two boxes share.
uint64_t SharedVolume(const Slice& a, const Slice& b) {
  uint64_t volume = 1;
  for (size_t axis = 0; axis < a.size() && volume != 0; ++axis) {
    volume *= std::max<int64_t>(
        0, std::min(a[axis].end(), b[axis].end()) - std::max(a[axis].start, b[axis].start));
  }
  return volume;
}

// The number of elements of `box` that lie in one of the disjoint `parts`.
uint64_t Covered(const Slice& box, const std::vector<Slice>& parts) {
  uint64_t covered = 0;
  for (const Slice& part : parts) covered += SharedVolume(box, part);
  return covered;
}

// Halves `box` down to its first uncovered element, then grows that for as long as it stays bare.
Slice FindGap(Slice box, const Shape& shape, const std::vector<Slice>& parts) {
  for (Extent& extent : box) {
    while (extent.length > 1) {
      const Extent both = extent;
      extent.length /= 2;
      if (Covered(box, parts) == SharedVolume(box, box))
        extent = {extent.end(), both.end() - extent.end()};
    }
  }
  for (size_t axis = box.size(); axis-- > 0;) {
    Extent& extent = box[axis];
    extent.length = shape[axis] - extent.start;
    for (const Slice& part : parts) {
      if (SharedVolume(box, part) != 0) extent.length = part[axis].start - extent.start;
    }
  }
  return box;
}

Slice BoxOf(Slice slice, const Shape& shape) {
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (slice[axis].is_whole()) slice[axis].length = shape[axis];
  }
  return slice;
}

}  // namespace

Status Cut(const Tensor& tensor, const Slice& slice, Tensor* result) {
  result->dtype = tensor.dtype;
  TP_TRY(SliceShape(slice, tensor.shape, &result->shape));
  TP_TRY(CountElements(result->shape, &result->count));
  const size_t width = tensor.dtype->width();
  Reader reader(tensor.data, tensor.byte_size());
  Output out(tensor.dtype->array, result->byte_size());
  Runs runs(tensor.shape, slice);
  for (Range run; runs.Next(&run);) out.Append(reader, {run.offset * width, run.size * width});
  return out.Finish(&result->data);
}

Status CheckCover(const Shape& shape, std::vector<Slice> slices) {
  uint64_t count = 0;
  TP_TRY(CountElements(shape, &count));
  for (size_t i = 0; i < slices.size(); ++i) {
    Shape unused;
    TP_TRY(SliceShape(slices[i], shape, &unused));
    slices[i] = BoxOf(slices[i], shape);
    for (size_t j = 0; j < i; ++j) {
      if (SharedVolume(slices[j], slices[i]) == 0) continue;
      return Fail(Code::kInvalidSlice, "parts {} (\"{}\") and {} (\"{}\") overlap in \"{}\"",
                  {j, FormatSlice(slices[j]), i, FormatSlice(slices[i]),
                   FormatSlice(Intersect(slices[j], slices[i]).value_or(Slice()))});
    }
  }
  const Slice whole = BoxOf(Slice(shape.size()), shape);
  const uint64_t missing = count - Covered(whole, slices);
  if (missing == 0) return {};
  return Fail(
      Code::kInvalidSlice, "the parts leave a gap at \"{}\": {} of shape {} missing in all",
      {FormatSlice(FindGap(whole, shape, slices)), Plural(missing, "element"), ShapeText(shape)});
}

Status Assemble(const Shape& shape, const std::vector<Slice>& slices,
                const std::vector<Tensor>& parts, Tensor* result) {
  TP_TRY(CheckCover(shape, slices));
  if (parts.empty()) return Fail(Code::kInvalidArgument, "expected at least one part, found none");
  for (size_t i = 0; i < parts.size(); ++i) {
    Shape expected;
    TP_TRY(SliceShape(slices[i], shape, &expected));
    if (parts[i].shape != expected) {
      return Fail(Code::kSizeMismatch, "part {}: expected shape {} for slice \"{}\", found {}",
                  {i, ShapeText(expected), FormatSlice(slices[i]), ShapeText(parts[i].shape)});
    }
  }
  *result = {.dtype = parts[0].dtype, .shape = shape};
  TP_TRY(CountElements(shape, &result->count));
  result->data = host::Allocate(result->dtype->array, result->byte_size(), /*zeroed=*/true);
  if (result->data == kNoHandle) return OutOfMemory(result->byte_size());
  const size_t width = result->dtype->width();
  for (size_t i = 0; i < parts.size(); ++i) {
    Runs runs(shape, slices[i]);
    uint64_t from = 0;
    for (Range run; runs.Next(&run); from += run.size) {
      host::Copy(parts[i].data, {from * width, run.size * width}, result->data, run.offset * width);
    }
  }
  return {};
}

}  // namespace tensorproto
