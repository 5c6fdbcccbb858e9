// Reads a host's list of strings.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/base/host.h"

namespace tensorproto {

// The sizes of the first `count` strings, fetched in batches.
class StringSizeStream {
 public:
  static constexpr size_t kBatch = 1024;

  StringSizeStream(Handle strings, uint64_t count) : strings_(strings), count_(count) {}

  // Some of the sizes that come next, and none only at the end.
  std::span<const uint32_t> Peek();
  void Skip(size_t count) { ahead_ = ahead_.subspan(count); }

  uint32_t Next() {
    const uint32_t size = Peek().front();
    Skip(1);
    return size;
  }

 private:
  Handle strings_;
  uint64_t count_;
  uint64_t fetched_ = 0;
  std::span<const uint32_t> ahead_;
  std::array<uint32_t, kBatch> batch_;
};

uint32_t StringSize(Handle strings, uint64_t index);

bool SameString(Handle a, uint64_t a_index, Handle b, uint64_t b_index);

// Compares the first `size` bytes of two arrays.
bool SameBytes(Handle a, Handle b, uint64_t size);

}  // namespace tensorproto
