// Single numbers outside protobuf messages.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "core/wire/reader.h"
#include "core/wire/varint.h"

namespace tensorproto {

// A little-endian number at any alignment.
template <typename Number>
Number ReadFixed(Reader& reader, uint64_t offset) {
  Number number;
  std::memcpy(&number, reader.Peek(offset, sizeof number), sizeof number);
  return number;
}

// Takes a varint off the front of `rest`, or returns false if no whole one is there.
inline bool TakeVarint(Reader& reader, Range& rest, uint64_t* value) {
  const size_t available = std::min<uint64_t>(kMaxVarintBytes, rest.size);
  if (available == 0) return false;
  const size_t used = ReadVarint(reader.Peek(rest.offset, available), available, value);
  rest = {rest.offset + used, rest.size - used};
  return used != 0;
}

}  // namespace tensorproto
