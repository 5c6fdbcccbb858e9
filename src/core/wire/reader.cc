#include "core/wire/reader.h"

#include <algorithm>
#include <cstring>

namespace tensorproto {

[[gnu::noinline]] void Reader::Load(uint64_t offset) {
  loaded_ = {offset, std::min<uint64_t>(kWindow, size_ - offset)};
  host::Read(array_, loaded_, window_.data());
}

void Reader::Read(Range range, uint8_t* to) {
  if (range.size > kWindow / 2) {
    host::Read(array_, range, to);
  } else if (range.size != 0) {
    std::memcpy(to, Peek(range.offset, range.size), range.size);
  }
}

std::string Reader::ReadString(Range range) {
  if (range.size == 0) return {};
  if (range.size <= kWindow / 2)
    return {reinterpret_cast<const char*>(Peek(range.offset, range.size)),
            static_cast<size_t>(range.size)};
  std::string bytes(range.size, '\0');
  Read(range, reinterpret_cast<uint8_t*>(bytes.data()));
  return bytes;
}

}  // namespace tensorproto
