// bool, int4 and uint4 take a byte each but use only part of it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/kernels/varint_decode.h"

namespace tensorproto {

// The index of the first byte that is no value of `format`, or `size`.
size_t FindOutOfRange(const uint8_t* bytes, size_t size, IntegerFormat format);

// Replaces each byte by the value of its low four bits. Returns whether any high four were neither
// zero, as NumPy writes them, nor the sign, as TensorFlow does.
bool NormalizeNibbles(uint8_t* bytes, size_t size, bool is_signed);

}  // namespace tensorproto
