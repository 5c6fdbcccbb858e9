#pragma once

#include <cstdint>

#include "core/wire/reader.h"

namespace tensorproto {

// The checksum of ZIP and Parquet, which is not the CRC32C of TensorFlow's files. `before` is that
// of the bytes that came before these, or 0.
uint32_t Crc32(Reader& reader, uint32_t before);

}  // namespace tensorproto
