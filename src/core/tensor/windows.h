#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/tensor/tensor.h"

namespace tensorproto {

// The first `count` elements of a numeric tensor, a cache-sized window at a time.
class Windows {
 public:
  static constexpr size_t kBytes = 16384;

  Windows(const Tensor& tensor, uint64_t count, size_t max_elements = kBytes)
      : array_(tensor.data),
        width_(tensor.dtype->width()),
        step_(std::min(max_elements, kBytes / width_)),
        total_(count) {}

  bool Next() {
    first_ += count_;
    count_ = static_cast<size_t>(std::min<uint64_t>(step_, total_ - first_));
    if (count_ != 0) host::Read(array_, {first_ * width_, count_ * width_}, bytes_.data());
    return count_ != 0;
  }

  const uint8_t* bytes() const { return bytes_.data(); }
  uint64_t first() const { return first_; }
  size_t count() const { return count_; }

 private:
  Handle array_;
  size_t width_;
  size_t step_;
  uint64_t total_;
  uint64_t first_ = 0;
  size_t count_ = 0;
  alignas(16) std::array<uint8_t, kBytes + 32> bytes_;
};

}  // namespace tensorproto
