#include "ops/select.h"

#include <utility>

#include "ops/gather.h"

namespace tensorproto {

Status ResolveAxis(const Shape& shape, int64_t* axis) {
  const auto rank = static_cast<int64_t>(shape.size());
  if (*axis < -rank || *axis >= rank) {
    return Fail(Code::kInvalidArgument, "expected an axis of shape {}, found {}",
                {ShapeText(shape), *axis});
  }
  if (*axis < 0) *axis += rank;
  return {};
}

Status PositionOf(const Shape& index, const Shape& shape, uint64_t* position) {
  if (index.size() != shape.size()) {
    return Fail(Code::kInvalidSlice,
                "expected one index for each axis of shape {}, found {}; slice() takes a part",
                {ShapeText(shape), ShapeText(index)});
  }
  *position = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    int64_t place = index[axis];
    TP_TRY(ResolveIndex(shape, axis, &place));
    *position = *position * shape[axis] + place;
  }
  return {};
}

Status Cut(const Tensor& tensor, const ResolvedSlice& resolved, Tensor* result) {
  Strided view = WholeOf(tensor.shape);
  for (size_t axis = 0; axis < view.shape.size() && tensor.count != 0; ++axis) {
    const Extent& extent = resolved.box[axis];
    if (!extent.is_whole()) view.shape[axis] = extent.length;
    view.offset += extent.start * view.strides[axis];
    if (!resolved.steps.empty() && view.shape[axis] > 1) view.strides[axis] *= resolved.steps[axis];
  }
  TP_TRY(Gather(tensor, view, result));
  result->shape = resolved.shape;
  return {};
}

Status Transpose(const Tensor& tensor, const Shape& axes, Tensor* result) {
  Strided whole = WholeOf(tensor.shape);
  Strided view{axes, axes};
  bool has_each_once = axes.size() == tensor.shape.size();
  for (size_t i = 0; i < axes.size() && has_each_once; ++i) {
    int64_t axis = axes[i];
    TP_TRY(ResolveAxis(tensor.shape, &axis));
    view.shape[i] = std::exchange(whole.shape[axis], kUnknownSize);
    view.strides[i] = whole.strides[axis];
    has_each_once = view.shape[i] != kUnknownSize;
  }
  if (has_each_once) return Gather(tensor, view, result);
  return Fail(Code::kInvalidArgument, "expected each axis of shape {} once, found {}",
              {ShapeText(tensor.shape), ShapeText(axes)});
}

}  // namespace tensorproto
