#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "core/base/host.h"

namespace tensorproto {

// Reads a host array through a small window.
class Reader {
 public:
  static constexpr size_t kWindow = 8192;

  Reader(Handle array, uint64_t size) : array_(array), size_(size) {}
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  Handle array() const { return array_; }
  uint64_t size() const { return size_; }

  // The `size` bytes at `offset`, valid until the next call. They must lie within the array and fit
  // the window. Up to 32 more bytes may be read, and hold anything.
  [[gnu::always_inline]] const uint8_t* Peek(uint64_t offset, size_t size) {
    if (offset < loaded_.offset || offset + size > loaded_.end()) [[unlikely]]
      Load(offset);
    return window_.data() + (offset - loaded_.offset);
  }

  // How many bytes from `offset` on Peek can give without asking the host.
  size_t LoadedFrom(uint64_t offset) const {
    return offset - loaded_.offset < loaded_.size ? loaded_.end() - offset : 0;
  }

  // For ranges of any size.
  void Read(Range range, uint8_t* to);
  std::string ReadString(Range range);

 private:
  void Load(uint64_t offset);

  Handle array_;
  uint64_t size_;
  Range loaded_;
  alignas(16) std::array<uint8_t, kWindow + 32> window_;
};

}  // namespace tensorproto
