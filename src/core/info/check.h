// Checks a tensor against what a signature says of an input.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/tensor/dtype.h"
#include "core/tensor/shape.h"

namespace tensorproto {

struct Expectation {
  const char* encoding = nullptr;  // "sparse" or "composite"; null for a dense tensor.
  int32_t dtype = 0;               // 0 if not stated.
  PartialShape shape;
};

struct Problem {
  const char* kind;
  int64_t axis;  // Negative unless the kind is "size".
  std::string expected;
  std::string found;
};

std::vector<Problem> CheckTensor(const DType& dtype, const Shape& shape,
                                 const Expectation& expected);

}  // namespace tensorproto
