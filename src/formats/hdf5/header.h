// An object's header: the messages that say what it is.
#pragma once

#include <vector>

#include "formats/hdf5/file.h"

namespace tensorproto::hdf5 {

enum class MessageType : uint8_t {
  kDataspace = 0x01,
  kLinkInfo = 0x02,
  kDatatype = 0x03,
  kOldFillValue = 0x04,
  kFillValue = 0x05,
  kLink = 0x06,
  kExternalFiles = 0x07,
  kLayout = 0x08,
  kFilters = 0x0b,
  kAttribute = 0x0c,
  kContinuation = 0x10,
  kSymbolTable = 0x11,
  kAttributeInfo = 0x15,
};

struct Message {
  MessageType type;
  bool is_shared;  // Then `body` only says where the message lies.
  Cursor body;
};

using Header = std::vector<Message>;

Status ReadHeader(File& file, uint64_t address, Header* header);

// The first of its type, or null.
const Message* Find(const Header& header, MessageType type);

// The body of a message, from the header of another object if it is shared.
Status ReadBody(File& file, const Message& message, Cursor* body);

}  // namespace tensorproto::hdf5
