// What js/ops/ calls to take tensors apart, join them, rank their values and convert pixels.
// @import { Checked, CheckedSlice } from "js/base/check.ts"
// @import { Tensor } from "js/base/types.ts"
// @import { PixelSettings } from "js/ops/image.ts"
#include <emscripten/bind.h>

#include <vector>

#include "bindings/bridge/convert.h"
#include "ops/gather.h"
#include "ops/join.h"
#include "ops/pixels.h"
#include "ops/rank.h"
#include "ops/select.h"
#include "tensorflow/types.pb.h"

namespace tensorproto {
namespace {

// Loads a tensor, and gives JavaScript the one that `operate(tensor, &result)` makes of it.
template <typename Operate>
JsValue Apply(JsValue given, const Operate& operate) {
  Tensor tensor;
  Tensor result;
  if (!LoadTensor(given, &tensor)) return {};
  return PlainTensorToJs(operate(tensor, &result), result);
}

// The data stays out of this, so that one string is found as quickly as one number.
double Position(int dtype, Js<"number[]"> shape, double length, Js<"number[]"> index) {
  Tensor tensor{FindDType(dtype), ShapeFromJs(shape)};
  uint64_t position = 0;
  if (Succeeded(CheckLength(tensor, Size(length))))
    Succeeded(PositionOf(ShapeFromJs(index), tensor.shape, &position));
  return static_cast<double>(position);
}

Js<"Tensor"> CutOut(Js<"Checked"> whole, Js<"CheckedSlice"> slice) {
  return Apply(whole, [&](const Tensor& tensor, Tensor* result) -> Status {
    ResolvedSlice resolved;
    TP_TRY(ResolveSliceFromJs(slice, tensor.shape, &resolved));
    return Cut(tensor, resolved, result);
  });
}

Js<"Tensor"> TransposeAxes(Js<"Checked"> given, Js<"number[]"> axes) {
  return Apply(given, [&](const Tensor& tensor, Tensor* result) {
    return Transpose(tensor, ShapeFromJs(axes), result);
  });
}

Js<"Tensor"> GatherView(Js<"Checked"> flat, Js<"number[]"> shape, Js<"number[]"> strides,
                        double offset) {
  return Apply(flat, [&](const Tensor& tensor, Tensor* result) {
    return Gather(tensor, {ShapeFromJs(shape), ShapeFromJs(strides), static_cast<int64_t>(offset)},
                  result);
  });
}

// The `alike_count` arrays that follow the last tensor have the handles from `first_alike` on.
Js<"Tensor"> Join(Js<"Checked[]"> tensors, Handle first_alike, uint32_t alike_count, int axis,
                  bool adds_axis) {
  Parts parts{.alike = std::vector<Handle>(alike_count)};
  if (!LoadTensors(tensors, &parts.tensors)) return {};
  const Tensor& last = parts.tensors.back();
  for (Handle& data : parts.alike) {
    data = first_alike++;
    if (last.dtype->has_spare_bits() &&
        !Succeeded(CheckSpareBits({.dtype = last.dtype, .count = last.count, .data = data}))) {
      return {};
    }
  }
  Tensor result;
  return PlainTensorToJs((adds_axis ? Stack : Concatenate)(parts, axis, &result), result);
}

Js<"Tensor"> ArgmaxAlong(Js<"Checked"> given, int axis) {
  return Apply(given,
               [&](const Tensor& tensor, Tensor* result) { return Argmax(tensor, axis, result); });
}

Js<"{ values: Tensor; indices: Tensor }"> Largest(Js<"Checked"> given, double k) {
  Tensor indices;
  const JsValue values = Apply(given, [&](const Tensor& tensor, Tensor* result) {
    return TopK(tensor, static_cast<int64_t>(k), result, &indices);
  });
  if (values.isUndefined()) return {};
  return Object({{"values", values}, {"indices", PlainTensorToJs({}, indices)}});
}

std::optional<Levels> LevelsFromJs(JsValue range) {
  if (range.isUndefined()) return {};
  return Levels{NumberOf(At(range, 0)), NumberOf(At(range, 1))};
}

Js<"Tensor"> FromPixels(Js<"Checked"> pixels, Js<"PixelSettings"> settings) {
  const auto number = [&](Literal key) { return IntegerOf(Get(settings, key)); };
  PixelConversion conversion{
      .rows = {number("height"), number("width"), number("stride")},
      .from = {nullptr, static_cast<size_t>(number("depth")), Get(settings, "isPlanar").isTrue()},
      .to = {FindDType(number("dtype")), static_cast<size_t>(number("channels")),
             Get(settings, "isChannelsFirst").isTrue(), LevelsFromJs(Get(settings, "range"))}};
  if (const JsValue mean = Get(settings, "mean"); !mean.isUndefined()) {
    Normalization& normalization = conversion.normalization.emplace();
    for (size_t channel = 0; channel < conversion.to.channels; ++channel) {
      normalization.mean[channel] = NumberOf(At(mean, channel));
      normalization.deviation[channel] = NumberOf(At(Get(settings, "std"), channel));
    }
  }
  return Apply(pixels, [&](const Tensor& tensor, Tensor* result) {
    conversion.from.dtype = tensor.dtype;
    return ConvertPixels(tensor, conversion, result);
  });
}

Js<"Tensor"> ToRgba(Js<"Checked"> picture, bool is_channels_first,
                    Js<"number[] | undefined"> range) {
  return Apply(picture, [&](const Tensor& tensor, Tensor* result) -> Status {
    PixelConversion conversion{.from = {tensor.dtype, 0, is_channels_first, LevelsFromJs(range)},
                               .to = {FindDType(tensorflow::DT_UINT8), kMaxChannels}};
    TP_TRY(MeasurePicture(tensor, &conversion.rows, &conversion.from));
    return ConvertPixels(tensor, conversion, result);
  });
}

// @typescript
EMSCRIPTEN_BINDINGS(operations) {
  emscripten::function("position", &Position);
  emscripten::function("slice", &CutOut);
  emscripten::function("transpose", &TransposeAxes);
  emscripten::function("gather", &GatherView);
  emscripten::function("join", &Join);
  emscripten::function("argmax", &ArgmaxAlong);
  emscripten::function("topK", &Largest);
  emscripten::function("fromPixels", &FromPixels);
  emscripten::function("toRgba", &ToRgba);
}

}  // namespace
}  // namespace tensorproto
