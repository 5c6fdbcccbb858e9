// CRC32C, the checksum of records, table blocks and checkpoint tensors.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "wire/reader.h"

namespace tensorproto {

class Crc32c {
 public:
  Crc32c& Add(const void* bytes, size_t size);
  Crc32c& Add(Reader& reader, Range range);

  // As TensorFlow stores it: rotated and offset, so that data may hold checksums of its own.
  uint32_t masked() const { return std::rotr(~state_, 15) + 0xa282ead8; }

 private:
  // Takes all the whole vectors off the front of `range`.
  void AddLong(Handle array, Range& range);

  uint32_t state_ = UINT32_MAX;
};

}  // namespace tensorproto
