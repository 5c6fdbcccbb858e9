// Many numbers as text. It gives what ElementText does, but float32 and float64 take their digits
// from the standard library, which is far faster than the host and 10 kB larger.
#pragma once

#include <cstdint>
#include <string>

#include "tensor/tensor.h"

namespace tensorproto {

// A line for each element of a numeric tensor.
std::string NumberLines(const Tensor& tensor);

// The elements of a real tensor as cells of CSV, of which the first is in the column
// `first_column`. Infinity and NaN have the spellings that JavaScript, Python, NumPy and pandas all
// read.
std::string CsvCells(const Tensor& tensor, uint64_t columns, uint64_t first_column);

}  // namespace tensorproto
