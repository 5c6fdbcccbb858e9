// Copies evenly spaced items, such as the red of each pixel, next to one another. Each step loads
// up to four vectors, and picks the bytes of as many items as fit into one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace tensorproto {

// Evenly spaced elements.
template <typename Byte>
struct Spaced {
  Byte* first;
  size_t stride;  // This is in bytes.
};

// Goes the other way: spreads `count` items of `size` bytes out, and leaves the bytes between them.
void Scatter(const uint8_t* from, size_t count, size_t size, Spaced<uint8_t> to);

// Where the bytes of one item come from.
struct ItemPattern {
  static constexpr size_t kMaxBytes = 16;
  // This offset stands for the byte in `constants`.
  static constexpr int32_t kConstant = INT32_MAX;

  // Adds an element that lies `offset` bytes from the start of the item.
  void Add(int32_t offset, size_t width);
  void AddConstant(const uint8_t* element, size_t width);

  size_t size = 0;
  std::array<int32_t, kMaxBytes> offsets;
  std::array<uint8_t, kMaxBytes> constants{};
};

class Shuffle {
 public:
  static constexpr size_t kMaxLoads = 4;
  // Both buffers need this many spare bytes after the last one that is used.
  static constexpr size_t kSlack = 16;

  // Plans the copying of `count` items that start `stride` bytes apart. An item must be of at most
  // kMaxLoads elements, or lie within as many vectors.
  Shuffle(const ItemPattern& item, int32_t stride, size_t count);

  void Copy(const uint8_t* from, uint8_t* to) const;

 private:
  bool TryPlan(const ItemPattern& item);
  template <size_t kLoads>
  void CopyWith(const uint8_t* from, uint8_t* to) const;

  int32_t stride_;
  size_t count_;
  size_t item_size_;
  size_t items_in_step_;
  size_t loads_ = 0;
  std::array<int32_t, kMaxLoads> starts_{};
  std::array<std::array<uint8_t, 16>, kMaxLoads> picks_;
  std::array<uint8_t, 16> constants_;
};

}  // namespace tensorproto
