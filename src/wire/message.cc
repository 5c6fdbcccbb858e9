#include "wire/message.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/parse_context.h>
#include <google/protobuf/stubs/logging.h>

#include "base/limits.h"
#include "wire/fields.h"

namespace tensorproto {

namespace protobuf = google::protobuf;

Status ParseMessage(Reader& reader, Range range, const char* what, protobuf::MessageLite* message,
                    int depth) {
  TP_TRY(CheckNesting(depth, range.offset));
  if (range.size > kMaxSmallMessageBytes) {
    return FailAt(Code::kLimitExceeded, range.offset, "the {} has {} bytes; the limit is {}",
                  {what, range.size, kMaxSmallMessageBytes});
  }
  // The generated parser only says yes or no, so a walk comes first, to place the common faults.
  Fields field(reader, range, depth);
  while (field.Next()) {
  }
  TP_TRY(field.Finish());

  protobuf::SetLogHandler(nullptr);
  const std::string bytes = reader.ReadString(range);
  // MergeFromString with a nesting budget. Its public form, the coded stream, is far more code.
  const char* position = nullptr;
  protobuf::internal::ParseContext context(kMaxNesting - depth, false, &position,
                                           protobuf::StringPiece(bytes));
  if (message->_InternalParse(position, &context) != nullptr && context.EndedAtLimit()) return {};
  return FailAt(Code::kMalformed, range.offset,
                "expected a {}, found one with a name that is not UTF-8, or with a part that is "
                "broken or nested too deeply",
                {what});
}

std::string SerializeMessage(const protobuf::MessageLite& message) {
  std::string bytes(message.ByteSizeLong(), '\0');
  auto* target = reinterpret_cast<uint8_t*>(bytes.data());
  protobuf::io::EpsCopyOutputStream stream(target, static_cast<int>(bytes.size()),
                                           /*deterministic=*/true);
  message._InternalSerialize(target, &stream);
  return bytes;
}

}  // namespace tensorproto
