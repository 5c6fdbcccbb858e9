#pragma once

#include <cstdint>
#include <string_view>

#include "core/wire/reader.h"

namespace tensorproto::hdf5 {

// Bob Jenkins's hash, which the newer structures end with.
uint32_t Lookup3(std::string_view bytes);

// Of the first `size` bytes, taken as big-endian pairs. A chunk may end with it.
uint32_t Fletcher32(Reader& reader, uint64_t size);

}  // namespace tensorproto::hdf5
