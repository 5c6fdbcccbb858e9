// A short cut for small tensors in the one layout that writers use: dtype, shape, then all the
// elements at their fixed width. For these the general path's set-up costs more than the work.
// Anything else, every fault included, is left to the general path.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/tensor/encode.h"

namespace tensorproto {

// These say where a tray's members are, in bytes, and how much it takes.
// @typescript
inline constexpr size_t kTrayDtype = 0;
inline constexpr size_t kTrayLength = 4;
inline constexpr size_t kTrayRank = 8;
inline constexpr size_t kTrayShape = 12;
inline constexpr size_t kTrayData = 64;
inline constexpr size_t kTrayMessage = 1152;
inline constexpr size_t kMaxPlainRank = 8;
inline constexpr size_t kMaxPlainBytes = 1024;

// Both sides of the conversion, in memory that the host reads and writes directly.
struct Tray {
  static constexpr size_t kMaxRank = kMaxPlainRank;
  static constexpr size_t kMaxBytes = kMaxPlainBytes;
  static constexpr size_t kSpare = 64;

  uint32_t dtype;
  uint32_t length;  // Entries in the array that `data` is.
  uint32_t rank;
  std::array<uint32_t, kMaxRank> shape;
  alignas(64) std::array<uint8_t, kMaxBytes + kSpare> data;
  std::array<uint8_t, kMaxBytes + 2 * kSpare> message;
};

static_assert(offsetof(Tray, dtype) == kTrayDtype && offsetof(Tray, length) == kTrayLength &&
              offsetof(Tray, rank) == kTrayRank && offsetof(Tray, shape) == kTrayShape &&
              offsetof(Tray, data) == kTrayData && offsetof(Tray, message) == kTrayMessage);

// What the head of a plain message says, and where its elements lie.
struct PlainLayout {
  const DType* dtype;
  size_t rank;
  std::array<uint32_t, kMaxPlainRank> shape;
  size_t offset;
  size_t size;
};

// The longest head that FindPlain looks at. It may read 16 bytes past a message that is shorter.
inline constexpr size_t kMaxPlainHead = 144;

bool FindPlain(const uint8_t* message, size_t size, PlainLayout* layout);

// Fills in the rest of the tray from the first `size` bytes of its message, if those are plain.
bool DecodePlain(Tray& tray, size_t size);

// Writes the tray's message and returns its size, or 0 if the tensor would not be written plainly.
size_t EncodePlain(Tray& tray, Storage storage);

}  // namespace tensorproto
