// bool and the dtypes of 2 and 4 bits take a byte each but use only part of it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/kernels/varint_decode.h"

namespace tensorproto {

// The index of the first byte that is no value of `format`, or `size`.
size_t FindOutOfRange(const uint8_t* bytes, size_t size, IntegerFormat format);

// Replaces each byte by the value of its low bits. Returns whether the other bits of any byte were
// neither zero, as NumPy writes them, nor the sign, as TensorFlow does.
bool KeepLowBits(uint8_t* bytes, size_t size, IntegerFormat format);

}  // namespace tensorproto
