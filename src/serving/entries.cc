#include "serving/entries.h"

#include <array>
#include <utility>

#include "wire/message.h"
#include "wire/varint.h"

namespace tensorproto {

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
  // A request and a response have the spec and the map in each other's places, and either parses as
  // the other. The sign is a version that holds more than a number: it is a tensor.
  Fields part = field.Nested();
  while (part.Next()) {
    if (!part.Is(2)) continue;
    for (Fields version = part.Nested(); version.Next();) {
      if (version.type() != WireType::kDelimited) continue;
      return FailAt(Code::kWrongFormat, field.start(),
                    "expected a {}, found a map entry in place of its model spec; is this another "
                    "serving message?",
                    {what});
    }
  }
  TP_TRY(part.Finish());
  return ParseMessage(reader, field.payload(), "ModelSpec", spec, field.depth() + 1);
}

std::string DelimitedField(uint32_t number, std::string_view payload) {
  std::array<uint8_t, 2 * kMaxVarintBytes> head;
  size_t size = WriteVarint(number << 3 | static_cast<uint32_t>(WireType::kDelimited), head.data());
  size += WriteVarint(payload.size(), head.data() + size);
  return std::string(reinterpret_cast<const char*>(head.data()), size).append(payload);
}

}  // namespace tensorproto
