// Numbers as text, with the fewest digits that tell each from its neighbours in its dtype.
#pragma once

#include <cstdint>
#include <string>

#include "core/tensor/tensor.h"

namespace tensorproto {

std::string ElementText(const DType& dtype, const uint8_t* element);

// A line for each element of a numeric tensor.
std::string NumberLines(const Tensor& tensor);

// The elements of a real tensor as cells of CSV, of which the first is in the column
// `first_column`. Infinity and NaN have the spellings that JavaScript, Python, NumPy and pandas all
// read.
std::string CsvCells(const Tensor& tensor, uint64_t columns, uint64_t first_column);

}  // namespace tensorproto
