// The weights of TensorFlow.js that are not plain arrays.
#pragma once

#include <cstdint>

#include "core/tensor/tensor.h"
#include "core/wire/reader.h"

namespace tensorproto {

// Gives `value * scale + min` for each value of an integer tensor, as float32 or, rounded, int32.
Status Dequantize(const Tensor& stored, double scale, double min, const DType& dtype,
                  Tensor* result);

// Each string follows its length, a uint32. This passes up to `*count` strings whose lengths lie in
// the reader's bytes, takes them off the count, and returns where the next one starts.
uint64_t PassTfjsStrings(Reader& stored, uint64_t* count);

// `stored` holds exactly the strings of a tensor of this shape.
Status TfjsStringsToProto(Reader& stored, const Shape& shape, Handle* proto);
Status WriteTfjsStrings(const Tensor& tensor, Handle* stored);

}  // namespace tensorproto
