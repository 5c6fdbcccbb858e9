// This is the one message in a tensor that a generated class could parse. Walking it instead keeps
// protobuf's runtime out of the codec, and the tensor fuzzer holds the two to the same results.
// Decoding checks only the wire format.
#include "core/tensor/resource.h"

#include <array>

#include "core/base/limits.h"
#include "core/tensor/field_numbers.h"
#include "core/tensor/scan_shape.h"
#include "core/wire/varint.h"

namespace tensorproto {
namespace {

Status DecodePart(Reader& reader, Fields field, Resource::Part* part) {
  TP_TRY(CheckNesting(field.depth()));
  Layout layout;
  while (field.Next()) {
    if (field.Is(kPartDType, WireType::kVarint)) part->dtype = static_cast<int32_t>(field.value());
    if (field.Is(kPartShape)) TP_TRY(ScanShape(reader, field.Nested(), &layout));
  }
  if (!layout.has_unknown_rank) part->shape = std::move(layout.shape);
  return field.Finish();
}

[[gnu::noinline]] Status ReadText(Reader& reader, const Fields& field, std::string* text) {
  TP_TRY(CheckUtf8(reader, field.payload(), "a name in a resource handle"));
  *text = reader.ReadString(field.payload());
  return {};
}

void AppendTagAndVarint(uint32_t number, WireType type, uint64_t value, std::string& out) {
  std::array<uint8_t, 1 + kMaxVarintBytes> bytes;
  bytes[0] = number << 3 | static_cast<uint32_t>(type);
  out.append(reinterpret_cast<const char*>(bytes.data()), 1 + WriteVarint(value, &bytes[1]));
}

void AppendMessage(uint32_t number, const std::string& message, std::string& out) {
  AppendTagAndVarint(number, WireType::kDelimited, message.size(), out);
  out += message;
}

// These two leave out a default value.
void AppendNumber(uint32_t number, uint64_t value, std::string& out) {
  if (value != 0) AppendTagAndVarint(number, WireType::kVarint, value, out);
}

void AppendText(uint32_t number, const std::string& text, std::string& out) {
  if (!text.empty()) AppendMessage(number, text, out);
}

std::string EncodeShape(const PartialShape& shape) {
  std::string message;
  if (!shape) {
    AppendNumber(kShapeUnknownRank, 1, message);
    return message;
  }
  for (const int64_t size : *shape) {
    std::string dim;
    AppendNumber(kDimSize, size, dim);
    AppendMessage(kShapeDim, dim, message);
  }
  return message;
}

}  // namespace

Status DecodeResource(Reader& reader, Range message, int depth, Resource* resource) {
  TP_TRY(CheckNesting(depth, message.offset));
  if (message.size > kMaxSmallMessageBytes) {
    return FailAt(Code::kLimitExceeded, message.offset, "{} has {} bytes; the limit is {}",
                  {"the ResourceHandleProto", message.size, kMaxSmallMessageBytes});
  }
  Fields field(reader, message, depth);
  while (field.Next()) {
    if (field.Is(kHandleDevice)) TP_TRY(ReadText(reader, field, &resource->device));
    if (field.Is(kHandleContainer)) TP_TRY(ReadText(reader, field, &resource->container));
    if (field.Is(kHandleName)) TP_TRY(ReadText(reader, field, &resource->name));
    if (field.Is(kHandleMaybeTypeName)) TP_TRY(ReadText(reader, field, &resource->maybe_type_name));
    if (field.Is(kHandleHashCode, WireType::kVarint)) resource->hash_code = field.value();
    if (field.Is(kHandlePart))
      TP_TRY(DecodePart(reader, field.Nested(), &resource->parts.emplace_back()));
  }
  return field.Finish();
}

std::string EncodeResource(const Resource& resource) {
  std::string message;
  AppendText(kHandleDevice, resource.device, message);
  AppendText(kHandleContainer, resource.container, message);
  AppendText(kHandleName, resource.name, message);
  AppendNumber(kHandleHashCode, resource.hash_code, message);
  AppendText(kHandleMaybeTypeName, resource.maybe_type_name, message);
  for (const Resource::Part& part : resource.parts) {
    std::string entry;
    AppendNumber(kPartDType, int64_t{part.dtype}, entry);
    AppendMessage(kPartShape, EncodeShape(part.shape), entry);
    AppendMessage(kHandlePart, entry, message);
  }
  return message;
}

}  // namespace tensorproto
