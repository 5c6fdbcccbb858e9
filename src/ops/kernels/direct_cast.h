// The commonest casts, without the doubles that the general path goes through. They give its
// results bit for bit.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorproto {

// Each converts `count` elements, rounded up to a multiple of 8. Both buffers need room for that.
using DirectCast = void (*)(const uint8_t* from, size_t count, uint8_t* to);

void Float32ToFloat16(const uint8_t* from, size_t count, uint8_t* to);
void Float16ToFloat32(const uint8_t* from, size_t count, uint8_t* to);
void Float32ToBfloat16(const uint8_t* from, size_t count, uint8_t* to);
void Bfloat16ToFloat32(const uint8_t* from, size_t count, uint8_t* to);
void Float32ToInt32(const uint8_t* from, size_t count, uint8_t* to);
void Int32ToFloat32(const uint8_t* from, size_t count, uint8_t* to);
void Uint8ToFloat32(const uint8_t* from, size_t count, uint8_t* to);
void Int16ToFloat32(const uint8_t* from, size_t count, uint8_t* to);
void Float32ToFloat64(const uint8_t* from, size_t count, uint8_t* to);

// Returns whether no magnitude is 2^24 or more, so that nothing overflowed and no integer changed.
// The padding up to a multiple of 4 may make that false too.
bool Float64ToFloat32(const uint8_t* from, size_t count, uint8_t* to);

}  // namespace tensorproto
