#include "formats/tflite/values.h"

#include "core/wire/numbers.h"
#include "listing/proto_builder.h"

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
