#include "core/base/protobuf_internals.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/message_lite.h>
#include <google/protobuf/parse_context.h>
#include <google/protobuf/stubs/logging.h>

namespace tensorproto::protobuf_internals {

namespace protobuf = google::protobuf;

bool Merge(std::string_view bytes, int depth_left, protobuf::MessageLite* message) {
  protobuf::SetLogHandler(nullptr);
  const char* position = nullptr;
  protobuf::internal::ParseContext context(depth_left, /*aliasing=*/false, &position,
                                           protobuf::StringPiece(bytes.data(), bytes.size()));
  return message->_InternalParse(position, &context) != nullptr && context.EndedAtLimit();
}

std::string SerializeDeterministically(const protobuf::MessageLite& message) {
  std::string bytes(message.ByteSizeLong(), '\0');
  auto* target = reinterpret_cast<uint8_t*>(bytes.data());
  protobuf::io::EpsCopyOutputStream stream(target, static_cast<int>(bytes.size()),
                                           /*deterministic=*/true);
  message._InternalSerialize(target, &stream);
  return bytes;
}

}  // namespace tensorproto::protobuf_internals
