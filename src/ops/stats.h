#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "core/tensor/tensor.h"

namespace tensorproto {

// Complex elements count by their magnitude. Everything but the counts is of the finite values,
// and is NaN or empty if there are none.
struct Stats {
  uint64_t zeros = 0;
  uint64_t nans = 0;
  uint64_t infinities = 0;
  double min = NAN;
  double max = NAN;
  double mean = NAN;
  double deviation = NAN;  // Of the population, as NumPy's default.
  // Equal bins, each holding its left edge; the last holds both.
  std::vector<double> edges;
  std::vector<double> counts;
};

// With no `bins` there is no histogram, which saves a pass.
Status ComputeStats(const Tensor& tensor, size_t bins, Stats* stats);

// Whether a tensor has neither NaN nor an infinity. It is many times faster than ComputeStats.
bool IsFinite(const Tensor& tensor);

}  // namespace tensorproto
