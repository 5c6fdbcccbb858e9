// Small messages go through the classes that protoc generates.
#pragma once

#include <string>

#include "core/base/status.h"
#include "core/wire/reader.h"

namespace google::protobuf {
class MessageLite;
}

namespace tensorproto {

// Merges the bytes in `range` into `message`, which lies inside `depth` others. `what` names the
// message in an error.
Status ParseMessage(Reader& reader, Range range, const char* what,
                    google::protobuf::MessageLite* message, int depth = 0);

// Map entries come in the order of their keys, so equal messages give equal bytes.
std::string SerializeMessage(const google::protobuf::MessageLite& message);

}  // namespace tensorproto
