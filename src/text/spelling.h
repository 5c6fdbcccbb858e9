// Lays numbers out as text. A float gets the fewest digits that read back as the same value, with
// an exponent below 1e-4 and from 1e16 on. Each function returns the end of what it wrote.
#pragma once

#include <cstddef>
#include <cstdint>

#include "text/shortest.h"

namespace tensorproto {

// The room that the functions below need at `to`.
inline constexpr size_t kMaxNumberText = 64;

// These take a finite number other than zero, and give a whole number no point.
char* SpellDigits(const FloatDigits& number, char* to);
char* SpellDouble(double value, char* to);

// These write JSON as Python does, with NaN and Infinity. A float always has a point or an
// exponent, by which TF Serving tells it from an integer.
char* PrintFloat(const FloatDigits& number, char* to);
char* PrintDouble(double value, char* to);
char* PrintInteger(uint64_t magnitude, bool is_negative, char* to);

}  // namespace tensorproto
