// The two conversions of pixel values that pages make for every frame.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ops/kernels/shuffle.h"

namespace tensorproto {

// Replaces each byte by its entry in a table of 256 elements, which are 1, 2, 4 or 8 bytes wide.
void LookUp(Spaced<const uint8_t> from, size_t count, const uint8_t* table, size_t width,
            Spaced<uint8_t> to);

// Rounds (value - black) * gain to a byte, as doubles would. NaN becomes 0. It converts `count`
// float32 values, rounded up to a multiple of 8, and may work in place.
void FloatsToBytes(const uint8_t* from, size_t count, double black, double gain, uint8_t* to);

}  // namespace tensorproto
