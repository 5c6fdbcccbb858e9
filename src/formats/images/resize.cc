// The arithmetic is in float and in TensorFlow's order: across, and then down.
#include "formats/images/resize.h"

#include <algorithm>
#include <cmath>

namespace tensorproto {
namespace {

// The two source pixels on either side of a new pixel's centre, along one axis.
struct Neighbours {
  uint32_t before;
  uint32_t after;
  float share_of_after;
};

Neighbours NeighboursOf(uint32_t index, uint32_t old_size, uint32_t new_size) {
  const float scale = static_cast<float>(old_size) / static_cast<float>(new_size);
  const float centre = (static_cast<float>(index) + 0.5F) * scale - 0.5F;
  const auto inside = [old_size](float place) {
    return std::min(static_cast<uint32_t>(std::max(place, 0.0F)), old_size - 1);
  };
  return {inside(std::floor(centre)), inside(std::ceil(centre)), centre - std::floor(centre)};
}

float Mix(float before, float after, float share) { return before + (after - before) * share; }

template <typename Value>
void Resize(const Picture& from, Picture* to) {
  const size_t channels = from.channels;
  std::vector<Neighbours> columns(to->width);
  for (uint32_t x = 0; x < to->width; ++x) columns[x] = NeighboursOf(x, from.width, to->width);

  auto* out = reinterpret_cast<Value*>(to->pixels.data());
  for (uint32_t y = 0; y < to->height; ++y) {
    const Neighbours rows = NeighboursOf(y, from.height, to->height);
    const auto* above = reinterpret_cast<const Value*>(from.row(rows.before));
    const auto* below = reinterpret_cast<const Value*>(from.row(rows.after));
    for (const Neighbours column : columns) {
      for (size_t channel = 0; channel < channels; ++channel) {
        const size_t left = column.before * channels + channel;
        const size_t right = column.after * channels + channel;
        const float top = Mix(above[left], above[right], column.share_of_after);
        const float bottom = Mix(below[left], below[right], column.share_of_after);
        *out++ = static_cast<Value>(std::nearbyint(Mix(top, bottom, rows.share_of_after)));
      }
    }
  }
}

}  // namespace

void ResizeBilinear(const Picture& from, Picture* to) {
  (from.depth == 1 ? Resize<uint8_t> : Resize<uint16_t>)(from, to);
}

}  // namespace tensorproto
