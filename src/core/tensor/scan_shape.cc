#include "core/tensor/scan_shape.h"

#include "core/base/limits.h"
#include "core/tensor/field_numbers.h"

namespace tensorproto {
namespace {

Status ScanDim(Reader& reader, Fields field, Layout* layout) {
  TP_TRY(CheckNesting(field.depth(), layout->shape_offset));
  int64_t size = 0;
  while (field.Next()) {
    if (field.Is(kDimSize, WireType::kVarint)) {
      size = static_cast<int64_t>(field.value());
    } else if (field.Is(kDimName)) {
      TP_TRY(CheckUtf8(reader, field.payload(), "a dimension's name"));
    } else {
      layout->has_unknown_fields = true;
    }
  }
  if (layout->shape.empty()) layout->shape.reserve(4);
  if (layout->shape.size() <= kMaxRank) layout->shape.push_back(size);
  return field.Finish();
}

}  // namespace

Status ScanShape(Reader& reader, Fields field, Layout* layout) {
  TP_TRY(CheckNesting(field.depth(), layout->shape_offset));
  while (field.Next()) {
    if (field.Is(kShapeDim)) {
      TP_TRY(ScanDim(reader, field.Nested(), layout));
    } else if (field.Is(kShapeUnknownRank, WireType::kVarint)) {
      layout->has_unknown_rank = field.value() != 0;
    } else {
      layout->has_unknown_fields = true;
    }
  }
  return field.Finish();
}

}  // namespace tensorproto
