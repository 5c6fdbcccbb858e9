#pragma once

#include <cstdint>

#include "core/base/host.h"
#include "core/base/status.h"

namespace tensorproto {

// Replaces an array of `size` bytes by one with each `width` bytes reversed. `width` is a power of
// two that divides `size`.
Status SwapBytes(uint64_t size, size_t width, Handle* items);

}  // namespace tensorproto
