#include "formats/tflite/values.h"

#include "core/wire/numbers.h"
#include "listing/proto_builder.h"
#include "ops/numbers.h"

namespace tensorproto::lite {

Status CheckScales(const Scales& scales, const Shape& shape) {
  const int64_t count = std::ssize(scales.scales);
  const bool has_axis = scales.axis >= 0 && scales.axis < std::ssize(shape);
  const bool fits = count == 1 || (has_axis && shape[scales.axis] == count);
  if (fits && std::ssize(scales.zero_points) == count) return {};
  return Fail(Code::kMalformed,
              "expected a scale and a zero point for each index of axis {} of {}, found {} and {}",
              {scales.axis, ShapeText(shape), count, scales.zero_points.size()});
}

Status Dequantize(const tensorproto::Tensor& stored, const Scales& scales,
                  tensorproto::Tensor* result) {
  TP_TRY(CheckScales(scales, stored.shape));
  const DType& dtype = *FindDType(tensorflow::DT_FLOAT);
  *result = {.dtype = &dtype, .shape = stored.shape, .count = stored.count};
  // This many elements in a row have the same scale.
  uint64_t run = stored.count;
  if (scales.scales.size() > 1) {
    run = 1;
    for (size_t axis = scales.axis + 1; axis < stored.shape.size(); ++axis)
      run *= stored.shape[axis];
  }
  size_t channel = 0;
  uint64_t done = 0;
  Output out(dtype.array, result->byte_size());
  for (DoubleBlocks blocks(stored); !out.failed() && blocks.Next();) {
    Doubles& values = blocks.values();
    for (size_t i = 0; i < blocks.count(); ++i) {
      values[i] =
          scales.scales[channel] * (values[i] - static_cast<double>(scales.zero_points[channel]));
      if (++done < run) continue;
      done = 0;
      channel = channel + 1 == scales.scales.size() ? 0 : channel + 1;
    }
    const size_t size = blocks.count() * dtype.width();
    StoreDoubles(dtype, values.data(), blocks.count(), out.Reserve(size));
    out.Commit(size);
  }
  return out.Finish(&result->data);
}

Status StringsToProto(Reader& stored, const Shape& shape, Handle* proto) {
  uint64_t count = 0;
  TP_TRY(CountElements(shape, &count));
  const auto misfit = [&] {
    return Fail(Code::kSizeMismatch, "expected {} in its {}, found other offsets",
                {Plural(count, "string"), Plural(stored.size(), "byte")});
  };
  const auto number = [&](uint64_t i) { return ReadFixed<uint32_t>(stored, i * sizeof(uint32_t)); };
  if (count + 2 > stored.size() / sizeof(uint32_t) || number(0) != count) return misfit();
  const auto write = [&](ProtoBuilder& out) -> Status {
    out.Header(tensorflow::DT_STRING, shape);
    for (uint64_t i = 1; i <= count; ++i) {
      const uint32_t start = number(i);
      const uint32_t end = number(i + 1);
      if (start > end || end > stored.size()) return misfit();
      out.Field(kStringVal, Range{start, end - start});
    }
    return {};
  };
  return BuildProto(stored, write, proto);
}

}  // namespace tensorproto::lite
