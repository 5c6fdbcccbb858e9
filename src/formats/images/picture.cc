#include "formats/images/picture.h"

#include <algorithm>
#include <cstring>

#include "core/base/limits.h"

namespace tensorproto {

Status Picture::Allocate(uint64_t max_bytes) {
  const uint64_t limit = std::min(max_bytes, kMaxEncodedBytes);
  const uint64_t area = uint64_t{height} * width;
  if (area > limit / channels / depth) {
    return Fail(Code::kLimitExceeded,
                "a picture of shape [{}, {}, {}] is over the limit of {} bytes (maxBytes)",
                {height, width, channels, limit});
  }
  // A new vector is zeroed at once, where resize would go byte by byte.
  pixels = std::vector<uint8_t>(area * channels * depth);
  return {};
}

void Picture::Widen(uint16_t factor) {
  for (size_t y = 0; y < height; ++y) {
    uint8_t* values = row(y);
    for (size_t i = size_t{width} * channels; i-- > 0;) {
      const uint16_t wide = values[i] * factor;
      std::memcpy(values + 2 * i, &wide, sizeof wide);
    }
  }
}

Status Picture::TooLargeFor(size_t size) const {
  return Fail(Code::kTruncated, "the picture claims {} rows of {}, which its {} cannot hold",
              {height, Plural(width, "pixel"), Plural(size, "byte")});
}

}  // namespace tensorproto
