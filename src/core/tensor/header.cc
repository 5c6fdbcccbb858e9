#include "core/tensor/header.h"

#include <algorithm>
#include <bit>

#include "core/tensor/sniff.h"
#include "core/wire/varint.h"

namespace tensorproto {
namespace {

constexpr size_t kMaxWarnings = 100;

Status InvalidDType(const Layout& layout) {
  const std::string name = DTypeName(layout.dtype);
  const char* found = layout.message.size == 0 ? "no bytes at all"
                      : layout.dtype == 0      ? "none"
                      : name.empty()           ? "the unknown number {}"
                                               : "the reference type {} ({})";
  return FailAt(Code::kInvalidDType, layout.dtype_offset, "expected a tensor's dtype, found {}",
                {Format(found, {layout.dtype, name})});
}

// Takes one length from the front of `table`.
bool TakeLength(Reader& reader, Range& table, uint64_t* length) {
  const auto available = static_cast<size_t>(std::min<uint64_t>(kMaxVarint32Bytes, table.size));
  const size_t used = ReadVarint(reader.Peek(table.offset, available), available, length);
  table = {table.offset + used, table.size - used};
  *length &= UINT32_MAX;
  return used != 0;
}

Status CheckLengthTable(Reader& reader, Header* header) {
  const uint64_t offset = header->OffsetOf(kTensorContent);
  Range rest;
  Pieces(reader, *header, kTensorContent).Next(&rest);
  uint64_t total = 0;
  for (uint64_t i = 0, length = 0; i < header->count; ++i, total += length) {
    if (!TakeLength(reader, rest, &length)) {
      return FailAt(Code::kSizeMismatch, offset, "expected {} in tensor_content, found {}",
                    {Plural(header->count, "length"), i});
    }
  }
  header->table_end = rest.offset;
  if (total == rest.size) return {};
  return FailAt(Code::kSizeMismatch, offset,
                "expected {} after the lengths in tensor_content, found {}",
                {Plural(total, "byte"), rest.size});
}

Status CheckContent(Reader& reader, Header* header) {
  if (!header->type->is_numeric()) return CheckLengthTable(reader, header);
  const uint64_t size = header->stored[kTensorContent].bytes;
  const size_t width = header->type->width();
  if (size == SaturatingProduct(header->count, width)) return {};
  return FailAt(Code::kSizeMismatch, header->OffsetOf(kTensorContent),
                "expected {} of {} in tensor_content for {} {}, found {}",
                {Plural(header->count, "element"), Plural(width, "byte"), header->type->name,
                 ShapeText(header->shape), Plural(size, "byte")});
}

void WarnOfIgnoredFields(const Header& header, uint32_t fields, Warnings& warnings) {
  for (; fields != 0; fields &= fields - 1) {
    const uint32_t field = std::countr_zero(fields);
    const char* reason = header.count == 0     ? "the shape has no elements"
                         : header.is_content() ? "tensor_content takes precedence"
                                               : "{} is read from {}";
    warnings.Add(
        "IGNORED_FIELD", header.OffsetOf(field), "the values in {} are ignored: {}",
        {InfoOf(field).name, Format(reason, {header.type->name, InfoOf(header.type->field).name})});
  }
  if (header.mistyped != 0) {
    warnings.Add("IGNORED_FIELD", header.mistyped_offset,
                 "a value in {} is ignored: it has the wrong wire type",
                 {InfoOf(header.mistyped).name});
  }
}

}  // namespace

void Warnings::Add(const char* code, uint64_t offset, const char* pattern, Args args) {
  if (list_.size() < kMaxWarnings) list_.push_back({code, offset, Format(pattern, args)});
}

Status ReadHeader(Reader& reader, const Place& place, Header* header, Warnings& warnings) {
  Status scanned = ScanTensor(reader, place.message, place.depth, header);
  header->type = FindDType(header->dtype);
  if (place.depth == 0 &&
      (!scanned.ok() || header->has_unknown_fields || header->type == nullptr)) {
    const bool is_broken = !scanned.ok() || header->type == nullptr;
    TP_TRY(
        RefuseOtherFormat(FindOtherFormat(reader, place.message, is_broken), place.message.offset));
  }
  TP_TRY(std::move(scanned));
  if (header->type == nullptr) return InvalidDType(*header);
  TP_TRY(CountElements(header->shape, &header->count, header->shape_offset));

  for (const TensorField field : {header->type->field, kTensorContent}) {
    if (header->count != 0 && (header->present >> field & 1) != 0) header->source = field;
  }
  const uint32_t ignored = header->present & ~(1U << header->source);
  // TensorFlow parses the whole message first, so a fault in an ignored field is still a fault.
  // Varints in the source field are checked as they are decoded.
  const uint32_t unchecked = header->type->is_numeric() ? ignored : header->present;
  if (!place.checked && unchecked != 0) TP_TRY(CheckPayloads(reader, *header, unchecked));
  if (header->is_content()) TP_TRY(CheckContent(reader, header));
  if ((ignored | header->mistyped) != 0) WarnOfIgnoredFields(*header, ignored, warnings);
  return {};
}

void WarnOfExtraValues(const Header& header, uint64_t stored, Warnings& warnings) {
  if (stored <= header.count) return;
  warnings.Add(
      "TOO_MANY_VALUES", header.OffsetOf(header.source),
      "expected at most {} in {} for shape {}, found {}; the rest are ignored",
      {Plural(header.count, "value"), InfoOf(header.source).name, ShapeText(header.shape), stored});
}

Payloads::Payloads(Reader& reader, const Header& header)
    : pieces_(reader, header, header.is_content() ? kTensorContent : header.type->field),
      in_content_(header.is_content()),
      stored_(in_content_ ? header.count : header.stored[header.source].pieces),
      table_reader_(reader.array(), reader.size()) {
  if (Range content; in_content_ && pieces_.Next(&content)) {
    const uint64_t split = std::clamp(header.table_end, content.offset, content.end());
    table_ = {content.offset, split - content.offset};
    rest_ = {split, content.end() - split};
  }
}

bool Payloads::NextInContent(Range* payload) {
  uint64_t length = 0;
  if (!TakeLength(table_reader_, table_, &length) || length > rest_.size) return false;
  *payload = {rest_.offset, length};
  rest_ = {payload->end(), rest_.size - length};
  return true;
}

}  // namespace tensorproto
