// Encodes arrays of integers as packed varints. Negative values take 10 bytes, as in protobuf.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/base/host.h"

namespace tensorproto {

// `type` must be an integer type.
size_t VarintsSize(ArrayType type, const uint8_t* values, size_t count);

// Returns the bytes written. `out` needs room for 10 bytes a value and 32 spare ones.
size_t EncodeVarints(ArrayType type, const uint8_t* values, size_t count, uint8_t* out);

}  // namespace tensorproto
