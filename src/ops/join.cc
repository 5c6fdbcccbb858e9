#include "ops/join.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/limits.h"
#include "core/tensor/cover.h"
#include "core/tensor/runs.h"
#include "core/wire/output.h"
#include "ops/kernels/shuffle.h"
#include "ops/select.h"

namespace tensorproto {
namespace {

struct Source {
  Handle data;
  uint64_t row_size;
};

// The result has its shape already. Each part gives a row in turn, for each index before `axis`.
Status Interleave(const Parts& parts, size_t axis, Tensor* result) {
  result->dtype = parts.tensors[0].dtype;
  TP_TRY(CountElements(result->shape, &result->count));
  uint64_t rows = result->count == 0 ? 0 : 1;
  for (size_t outer = 0; outer < axis; ++outer) rows *= result->shape[outer];
  Output out(result->dtype->array, result->byte_size());
  if (rows == 0) return out.Finish(&result->data);
  const uint64_t row_size = result->byte_size() / rows;
  std::vector<Source> sources(parts.tensors.size() + parts.alike.size());
  Source* next = sources.data();
  for (const Tensor& tensor : parts.tensors) *next++ = {tensor.data, tensor.byte_size() / rows};
  for (const Handle data : parts.alike) {
    *next = {data, next[-1].row_size};
    ++next;
  }
  if (rows < 2 || row_size > Output::kWindow) {
    for (uint64_t row = 0; row < rows && !out.failed(); ++row) {
      for (const auto [data, size] : sources) {
        Reader reader(data, (row + 1) * size);
        out.Append(reader, {row * size, size});
      }
    }
    return out.Finish(&result->data);
  }
  // Short rows are put together a window at a time, to which each part adds its columns.
  std::array<uint8_t, Output::kWindow> loaded;
  for (uint64_t first = 0, count = 0; first < rows && !out.failed(); first += count) {
    count = std::min(Output::kWindow / row_size, rows - first);
    uint8_t* to = out.Reserve(count * row_size);
    for (const auto [data, size] : sources) {
      if (size == 0) continue;
      host::Read(data, {first * size, count * size}, loaded.data());
      Scatter(loaded.data(), count, size, {to, static_cast<size_t>(row_size)});
      to += size;
    }
    out.Commit(count * row_size);
  }
  return out.Finish(&result->data);
}

}  // namespace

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

Status Concatenate(const Parts& all, int64_t axis, Tensor* result) {
  const std::vector<Tensor>& parts = all.tensors;
  if (parts[0].shape.empty()) {
    return Fail(Code::kInvalidShape,
                "expected a rank of at least 1 (stack joins scalars), found 0");
  }
  TP_TRY(ResolveAxis(parts[0].shape, &axis));
  result->shape = parts[0].shape;
  Shape& shape = result->shape;
  int64_t length = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].shape.size() == shape.size()) shape[axis] = parts[i].shape[axis];
    if (parts[i].shape != shape) {
      return Fail(Code::kSizeMismatch, "tensor {}: expected shape {} but for axis {}, found {}",
                  {i, ShapeText(parts[0].shape), axis, ShapeText(parts[i].shape)});
    }
    length = std::min(length + shape[axis], kMaxSafeInteger + 1);
  }
  for (size_t i = 0; i < all.alike.size(); ++i)
    length = std::min(length + shape[axis], kMaxSafeInteger + 1);
  shape[axis] = length;
  return Interleave(all, axis, result);
}

Status Stack(const Parts& all, int64_t axis, Tensor* result) {
  const std::vector<Tensor>& parts = all.tensors;
  const Shape& each = parts[0].shape;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].shape == each) continue;
    return Fail(Code::kSizeMismatch, "tensor {}: expected shape {}, found {}",
                {i, ShapeText(each), ShapeText(parts[i].shape)});
  }
  Shape& shape = result->shape = each;
  shape.push_back(static_cast<int64_t>(parts.size() + all.alike.size()));
  TP_TRY(ResolveAxis(shape, &axis));
  for (size_t i = each.size(); std::cmp_greater(i, axis); --i) std::swap(shape[i], shape[i - 1]);
  return Interleave(all, axis, result);
}

}  // namespace tensorproto
