// The only uses of protobuf's private API, and so all that a new version of protobuf can break.
// The public forms of these go through the coded streams, which are far more code.
#pragma once

#include <string>
#include <string_view>

namespace google::protobuf {
class MessageLite;
}

namespace tensorproto::protobuf_internals {

// MergeFromString, for a message that may nest `depth_left` more levels.
bool Merge(std::string_view bytes, int depth_left, google::protobuf::MessageLite* message);

// SerializeAsString, with map entries in the order of their keys.
std::string SerializeDeterministically(const google::protobuf::MessageLite& message);

}  // namespace tensorproto::protobuf_internals
