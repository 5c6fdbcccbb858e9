#include "signatures/entries.h"

#include "core/base/limits.h"
#include "core/wire/varint.h"
#include "tensorflow/serving/model.pb.h"

namespace tensorproto {
namespace {

using Spec = tensorflow::serving::ModelSpec;
using Version = google::protobuf::Int64Value;

Status ReadName(Reader& reader, const Fields& field, std::string* name) {
  if (field.payload().size > kMaxSmallMessageBytes) {
    return FailAt(Code::kLimitExceeded, field.start(),
                  "a name in the ModelSpec has {} bytes; the limit is {}",
                  {field.payload().size, kMaxSmallMessageBytes});
  }
  TP_TRY(CheckUtf8(reader, field.payload(), "a name in a ModelSpec"));
  *name = reader.ReadString(field.payload());
  return {};
}

// These write at `to`, and give the end of what they wrote.
uint8_t* WriteTagAnd(uint32_t number, WireType type, uint64_t varint, uint8_t* to) {
  to += WriteVarint(number << 3 | static_cast<uint32_t>(type), to);
  return to + WriteVarint(varint, to);
}

uint8_t* WriteField(uint32_t number, std::string_view payload, uint8_t* to) {
  to = WriteTagAnd(number, WireType::kDelimited, payload.size(), to);
  for (const char byte : payload) *to++ = byte;
  return to;
}

uint8_t* BytesIn(std::string& text) { return reinterpret_cast<uint8_t*>(text.data()); }

}  // namespace

Status CheckNotFramed(Reader& reader, Range message, const char* what) {
  constexpr size_t kHeader = 5;
  if (message.size < kHeader) return {};
  const uint8_t* header = reader.Peek(message.offset, kHeader);
  uint64_t length = 0;
  for (size_t i = 1; i < kHeader; ++i) length = length << 8 | header[i];
  if (header[0] > 1 || length > message.size - kHeader) return {};
  return Fail(Code::kWrongFormat,
              "expected a {}, found a gRPC frame; open() in tensorproto/files reads those", {what});
}

Status CheckDelimited(const Fields& field, uint32_t last_number, const char* what) {
  if (field.number() > last_number || field.type() == WireType::kDelimited) return {};
  return FailAt(Code::kWrongFormat, field.start(),
                "expected a {}, found a message whose field {} is a number",
                {what, field.number()});
}

Status ReadModelSpec(Reader& reader, const Fields& field, const char* what, ModelSpec* spec) {
  Fields part = field.Nested();
  while (part.Next()) {
    if (part.Is(Spec::kNameFieldNumber)) TP_TRY(ReadName(reader, part, &spec->name));
    if (part.Is(Spec::kSignatureNameFieldNumber))
      TP_TRY(ReadName(reader, part, &spec->signature_name));
    if (part.Is(Spec::kVersionLabelFieldNumber)) {
      spec->version.reset();
      TP_TRY(ReadName(reader, part, &spec->version_label.emplace()));
    }
    if (!part.Is(Spec::kVersionFieldNumber)) continue;
    spec->version_label.reset();
    spec->version = spec->version.value_or(0);
    Fields version = part.Nested();
    while (version.Next()) {
      if (version.Is(Version::kValueFieldNumber, WireType::kVarint))
        spec->version = static_cast<int64_t>(version.value());
      // A request and a response have the spec and the map in each other's places, and either
      // parses as the other. The sign is a version that holds more than a number: it is a tensor.
      if (version.type() != WireType::kDelimited) continue;
      return FailAt(Code::kWrongFormat, field.start(),
                    "expected a {}, found a map entry in place of its model spec; is this another "
                    "serving message?",
                    {what});
    }
    TP_TRY(version.Finish());
  }
  return part.Finish();
}

std::string EncodeModelSpec(const ModelSpec& spec) {
  constexpr size_t kRoomForTags = 32;
  const size_t label_size = spec.version_label ? spec.version_label->size() : 0;
  std::string bytes(spec.name.size() + spec.signature_name.size() + label_size + kRoomForTags, 0);
  uint8_t* at = BytesIn(bytes);
  if (!spec.name.empty()) at = WriteField(Spec::kNameFieldNumber, spec.name, at);
  if (spec.version) {
    const size_t size = *spec.version == 0 ? 0 : 1 + VarintSize(*spec.version);
    at = WriteTagAnd(Spec::kVersionFieldNumber, WireType::kDelimited, size, at);
    if (size != 0)
      at = WriteTagAnd(Version::kValueFieldNumber, WireType::kVarint, *spec.version, at);
  }
  if (!spec.signature_name.empty())
    at = WriteField(Spec::kSignatureNameFieldNumber, spec.signature_name, at);
  if (spec.version_label) at = WriteField(Spec::kVersionLabelFieldNumber, *spec.version_label, at);
  bytes.erase(at - BytesIn(bytes));
  return bytes;
}

std::string DelimitedField(uint32_t number, std::string_view payload) {
  std::string bytes(DelimitedSize(number, payload.size()), 0);
  WriteField(number, payload, BytesIn(bytes));
  return bytes;
}

}  // namespace tensorproto
