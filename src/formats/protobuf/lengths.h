// When a part of a message changes its size, so do the lengths of all the fields around it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/wire/message_view.h"

namespace tensorproto {

// The payload of a length-delimited field at any depth, and the size that it is to have.
struct Resizing {
  Range payload;
  uint64_t new_size = 0;
};

// New bytes for a field's tag and length.
struct NewPrefix {
  Range place;
  std::string bytes;
};

// The payloads must be in order, and apart. No value is read.
Status RestateLengths(MessageView message, std::span<const Resizing> resizings,
                      std::vector<NewPrefix>* prefixes);

}  // namespace tensorproto
