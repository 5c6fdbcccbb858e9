// A decoded picture, and the limits on its size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/status.h"

namespace tensorproto {

// This is 256 MiB, or room for 89 million pixels of RGB.
// @typescript
inline constexpr uint64_t kDefaultMaxPictureBytes = 268435456;

// Rows of pixels, from the top and without gaps.
struct Picture {
  uint32_t height = 0;
  uint32_t width = 0;
  uint32_t channels = 0;
  uint32_t depth = 1;  // The bytes of each value: 1, or 2 in little-endian order.
  std::vector<uint8_t> pixels;

  size_t row_size() const { return size_t{width} * channels * depth; }
  uint8_t* row(size_t y) { return &pixels[y * row_size()]; }
  const uint8_t* row(size_t y) const { return &pixels[y * row_size()]; }

  // Makes room for the pixels, unless they would take more than `max_bytes`.
  Status Allocate(uint64_t max_bytes);
  // Makes 16-bit values of the 8-bit ones at the front of each row, by multiplying them.
  void Widen(uint16_t factor);
  // The failure for a file of `size` bytes, which is too small to hold this many pixels.
  Status TooLargeFor(size_t size) const;
};

struct ImageOptions {
  uint32_t channels = 0;  // With 0, the picture keeps its own.
  uint32_t height = 0;    // With 0, it keeps its size.
  uint32_t width = 0;
  uint32_t depth = 1;
  uint64_t max_bytes = kDefaultMaxPictureBytes;
  // The picture then gets no pixels, and the depth that the file has.
  bool reads_only_header = false;
};

}  // namespace tensorproto
