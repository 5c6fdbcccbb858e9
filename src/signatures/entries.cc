#include "signatures/entries.h"

#include <array>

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

// A field's tag, and the varint that follows it.
std::string TagAnd(uint32_t number, WireType type, uint64_t varint) {
  std::array<uint8_t, 2 * kMaxVarintBytes> bytes;
  size_t size = WriteVarint(number << 3 | static_cast<uint32_t>(type), bytes.data());
  size += WriteVarint(varint, bytes.data() + size);
  return {reinterpret_cast<const char*>(bytes.data()), size};
}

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
  std::string bytes;
  if (!spec.name.empty()) bytes += DelimitedField(Spec::kNameFieldNumber, spec.name);
  if (spec.version) {
    const std::string value =
        *spec.version == 0 ? ""
                           : TagAnd(Version::kValueFieldNumber, WireType::kVarint, *spec.version);
    bytes += DelimitedField(Spec::kVersionFieldNumber, value);
  }
  if (!spec.signature_name.empty())
    bytes += DelimitedField(Spec::kSignatureNameFieldNumber, spec.signature_name);
  if (spec.version_label)
    bytes += DelimitedField(Spec::kVersionLabelFieldNumber, *spec.version_label);
  return bytes;
}

std::string DelimitedField(uint32_t number, std::string_view payload) {
  return TagAnd(number, WireType::kDelimited, payload.size()).append(payload);
}

}  // namespace tensorproto
