// CRC32C, the checksum of records, table blocks and checkpoint tensors.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "core/wire/reader.h"

namespace tensorproto {

class Crc32c {
 public:
  // Goes on after bytes that have this masked checksum.
  static Crc32c After(uint32_t masked) {
    Crc32c crc;
    crc.state_ = Canceller(masked);
    return crc;
  }

  Crc32c& Add(const void* bytes, size_t size);
  Crc32c& Add(Reader& reader, Range range);

  // As TensorFlow stores it: rotated and offset, so that data may hold checksums of its own.
  uint32_t masked() const { return std::rotr(~state_, 15) + kMaskOffset; }

  // The four bytes that bring the state back to zero after data with this masked checksum.
  static uint32_t Canceller(uint32_t masked) { return ~std::rotl(masked - kMaskOffset, 15); }

  // Whether some bytes take a state of zero to zero. It overwrites them, and up to kMargin bytes on
  // either side. They must be aligned to 16.
  static bool CancelOut(uint8_t* bytes, size_t size);
  static constexpr size_t kMargin = 4096;

 private:
  static constexpr uint32_t kMaskOffset = 0xa282ead8;

  uint32_t state_ = UINT32_MAX;
};

}  // namespace tensorproto
