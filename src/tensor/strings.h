// Reads a host's list of strings.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/host.h"

namespace tensorproto {

// The sizes of the first `count` strings, fetched in batches.
class StringSizeStream {
 public:
  StringSizeStream(Handle strings, uint64_t count) : strings_(strings), count_(count) {}

  [[gnu::always_inline]] uint32_t Next() {
    const size_t slot = next_ % kBatch;
    if (slot == 0) {
      host::StringSizes(strings_, next_, std::min<uint64_t>(kBatch, count_ - next_), batch_.data());
    }
    ++next_;
    return batch_[slot];
  }

 private:
  static constexpr size_t kBatch = 1024;

  Handle strings_;
  uint64_t count_;
  uint64_t next_ = 0;
  std::array<uint32_t, kBatch> batch_;
};

uint32_t StringSize(Handle strings, uint64_t index);

bool SameString(Handle a, uint64_t a_index, Handle b, uint64_t b_index);

// Compares the first `size` bytes of two arrays.
bool SameBytes(Handle a, Handle b, uint64_t size);

}  // namespace tensorproto
