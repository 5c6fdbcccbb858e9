#include "core/tensor/layout.h"

#include "core/base/limits.h"
#include "core/kernels/varint_unpacked.h"
#include "core/tensor/field_numbers.h"
#include "core/tensor/resource.h"
#include "core/tensor/scan_shape.h"
#include "core/tensor/varint_stream.h"

namespace tensorproto {
namespace {

Status CheckPackedRun(Reader& reader, const Fields& field, const FieldInfo& info) {
  const Range run = field.payload();
  const bool whole = info.width != 0 ? (run.size & (info.width - 1)) == 0
                                     : run.size == 0 || *reader.Peek(run.end() - 1, 1) < 0x80;
  if (whole) return {};
  return FailAt(Code::kMalformed, field.start(),
                "expected whole values in {}, found {} that end inside one",
                {info.name, Plural(run.size, "byte")});
}

Status ScanDataField(Reader& reader, const Fields& field, Layout* layout) {
  const uint32_t number = field.number();
  const FieldInfo& info = InfoOf(number);
  if (field.type() != info.type) {
    if (field.type() != WireType::kDelimited) {
      layout->mistyped = number;
      layout->mistyped_offset = field.start();
      layout->has_unknown_fields = true;
      return {};
    }
    TP_TRY(CheckPackedRun(reader, field, info));
  }
  Stored& stored = layout->stored[number];
  const bool last_one_wins = info.width == 1;
  if (last_one_wins || stored.pieces == 0) {
    stored = {static_cast<uint32_t>(field.start() - layout->message.offset), 0, 0};
  }
  stored.pieces += 1;
  stored.bytes += field.payload().size;
  const bool is_element = info.type == WireType::kDelimited && !last_one_wins;
  layout->present &= ~(1U << number);
  if (is_element || stored.bytes != 0) layout->present |= 1U << number;
  return {};
}

void CountShortStrings(Fields& field, Stored& stored) {
  Stored counted = stored;
  field.PassShort(kStringVal, [&counted](Range string, const uint8_t* /*bytes*/) {
    counted.pieces += 1;
    counted.bytes += string.size;
  });
  stored = counted;
}

// The kernel knows only tags of one byte.
bool IsUnpackedVarint(const Fields& field) {
  return field.type() == WireType::kVarint && field.number() < 16 &&
         InfoOf(field.number()).type == WireType::kVarint;
}

void CountUnpacked(Fields& field, Stored& stored) {
  const UnpackedRun run = TakeUnpacked(field.Ahead(), field.number() << 3, nullptr);
  stored.pieces += run.values;
  stored.bytes += run.size - run.values;
  field.Pass(run.size);
}

const char* NameOfField(uint32_t number) {
  return number < kFieldCount ? InfoOf(number).name : nullptr;
}

Status CheckField(Reader& reader, const Layout& layout, uint32_t field) {
  if (InfoOf(field).type == WireType::kVarint) {
    return VarintStream(reader, layout, field, {64, false}).Finish();
  }
  if (field != kResourceHandleVal && field != kVariantVal) return {};
  Pieces pieces(reader, layout, field);
  for (Range element; pieces.Next(&element);) {
    if (field == kVariantVal) {
      TP_TRY(CheckVariant(reader, element, layout.depth + 1));
    } else {
      Resource unused;
      TP_TRY(DecodeResource(reader, element, layout.depth + 1, &unused));
    }
  }
  return {};
}

}  // namespace

Status ScanTensor(Reader& reader, Range message, int depth, Layout* layout) {
  if (message.size > kMaxEncodedBytes) {
    return FailAt(Code::kLimitExceeded, message.offset,
                  "expected a message below 2 GiB, found {} bytes", {message.size});
  }
  TP_TRY(CheckNesting(depth, message.offset));
  layout->message = message;
  layout->depth = depth;
  Fields field(reader, message, depth);
  field.UseNames(NameOfField);
  while (field.Next()) {
    if (field.number() >= kTensorContent && field.number() < kFieldCount) {
      TP_TRY(ScanDataField(reader, field, layout));
      Stored& stored = layout->stored[field.number()];
      if (field.Is(kStringVal)) CountShortStrings(field, stored);
      if (IsUnpackedVarint(field)) CountUnpacked(field, stored);
    } else if (field.Is(kDTypeField, WireType::kVarint)) {
      layout->dtype = static_cast<int32_t>(field.value());
      layout->dtype_offset = field.start();
    } else if (field.Is(kTensorShape)) {
      layout->shape_offset = field.start();
      TP_TRY(ScanShape(reader, field.Nested(), layout));
    } else if (!field.Is(kVersionNumber, WireType::kVarint)) {
      layout->has_unknown_fields = true;
    }
  }
  return field.Finish();
}

Status ScanPartialShape(Reader& reader, Range message, PartialShape* shape) {
  Layout layout;
  TP_TRY(ScanShape(reader, Fields(reader, message), &layout));
  shape->reset();
  if (layout.has_unknown_rank) return {};
  return CheckPartialSizes(shape->emplace(std::move(layout.shape)));
}

Status CheckPayloads(Reader& reader, const Layout& layout, uint32_t fields) {
  for (fields &= layout.present; fields != 0; fields &= fields - 1) {
    TP_TRY(CheckField(reader, layout, std::countr_zero(fields)));
  }
  return {};
}

Status CheckVariant(Reader& reader, Range message, int depth) {
  TP_TRY(CheckNesting(depth, message.offset));
  Fields field(reader, message, depth);
  while (field.Next()) {
    if (field.Is(kVariantTypeName)) {
      TP_TRY(CheckUtf8(reader, field.payload(), "a variant's type name"));
    } else if (field.Is(kVariantTensors)) {
      Layout layout;
      TP_TRY(ScanTensor(reader, field.payload(), depth + 1, &layout));
      TP_TRY(CheckPayloads(reader, layout, layout.present));
    }
  }
  return field.Finish();
}

Pieces::Pieces(Reader& reader, const Layout& layout, uint32_t field)
    : fields_(reader, {layout.OffsetOf(field), layout.message.size - layout.stored[field].first},
              layout.depth),
      field_(field),
      unpacked_(InfoOf(field).type),
      left_(layout.stored[field].pieces) {}

size_t Pieces::TakeUnpacked(uint8_t* to, size_t room) {
  if (left_ == 0 || !IsUnpackedVarint(fields_)) return 0;
  const std::span<const uint8_t> ahead = fields_.Ahead();
  const UnpackedRun run =
      tensorproto::TakeUnpacked(ahead.first(std::min(room, ahead.size())), field_ << 3, to);
  left_ -= std::min<size_t>(left_, run.values);
  fields_.Pass(run.size);
  return run.size - run.values;
}

}  // namespace tensorproto
