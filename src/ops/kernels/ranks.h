// A rank is a signed integer that is ordered as the value that it stands for, so that one search
// serves every dtype. Both zeros have one rank, and NaN has the highest.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/tensor/dtype.h"

namespace tensorproto {

// These work in whole vectors, so all buffers need room for this many more elements.
inline constexpr size_t kRankSlack = 16;

// The first takes real dtypes of up to 32 bits, and the second those of 64.
void ToRanks(const DType& dtype, const uint8_t* from, size_t count, int32_t* to);
void ToRanks(const DType& dtype, const uint8_t* from, size_t count, int64_t* to);

// The place of the first rank above `floor`, or `count`.
size_t FindAbove(const int32_t* ranks, size_t count, int32_t floor);
size_t FindAbove(const int64_t* ranks, size_t count, int64_t floor);

// The place of the first of the highest ranks. There must be at least one.
size_t FindHighest(const int32_t* ranks, size_t count);
size_t FindHighest(const int64_t* ranks, size_t count);

// Where a rank is above the best at its place, it becomes the best, and `index` its index.
void KeepHigher(const int32_t* ranks, size_t count, int32_t index, int32_t* best, int32_t* indices);
void KeepHigher(const int64_t* ranks, size_t count, int32_t index, int64_t* best, int32_t* indices);

}  // namespace tensorproto
