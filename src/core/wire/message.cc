#include "core/wire/message.h"

#include "core/base/limits.h"
#include "core/base/protobuf_internals.h"
#include "core/wire/fields.h"

namespace tensorproto {

namespace protobuf = google::protobuf;

Status ParseMessage(Reader& reader, Range range, const char* what, protobuf::MessageLite* message,
                    int depth) {
  TP_TRY(CheckNesting(depth, range.offset));
  if (range.size > kMaxSmallMessageBytes) {
    return FailAt(Code::kLimitExceeded, range.offset, "the {} has {} bytes; the limit is {}",
                  {what, range.size, kMaxSmallMessageBytes});
  }
  if (protobuf_internals::Merge(reader.ReadString(range), kMaxNesting - depth, message)) return {};
  // The generated parser only says yes or no, so a walk places the common faults.
  Fields field(reader, range, depth);
  while (field.Next()) {
  }
  TP_TRY(field.Finish());
  return FailAt(Code::kMalformed, range.offset,
                "expected a {}, found one with a name that is not UTF-8, or with a part that is "
                "broken or nested too deeply",
                {what});
}

std::string SerializeMessage(const protobuf::MessageLite& message) {
  return protobuf_internals::SerializeDeterministically(message);
}

}  // namespace tensorproto
