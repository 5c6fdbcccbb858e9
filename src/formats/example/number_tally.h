// The statistics of numbers that come in many parts, in one pass and a fixed amount of memory.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "core/wire/reader.h"
#include "ops/stats.h"

namespace tensorproto::example {

// It holds no pointer, so that the host can keep its bytes from one call to the next.
class NumberTally {
 public:
  // All parts must have one type, which is float32 or int64.
  void Add(Reader& values, ArrayType type);

  uint64_t count() const { return finite_ + nans_ + infinities_; }
  // A value that is within a thousandth of the range from an edge may be counted on its other side.
  Stats Finish(size_t bins) const;

 private:
  static constexpr int64_t kCells = 2048;

  void AddFinite(std::span<const double> values);
  void WidenCells(double min, double max);
  int64_t CellOf(double value) const { return static_cast<int64_t>(std::floor(value / width_)); }

  uint64_t finite_ = 0;
  uint64_t zeros_ = 0;
  uint64_t nans_ = 0;
  uint64_t infinities_ = 0;
  double min_ = INFINITY;
  double max_ = -INFINITY;
  // The mean counts from that of the first block, so that it keeps its last digits far from zero.
  double origin_ = 0;
  double mean_ = 0;
  double squares_ = 0;  // Of the distances from the mean.
  // The range is not known until the end, so values are counted in cells whose width is a power of
  // two, and which merge as the range grows. Cell i is at i modulo kCells.
  double width_ = 0;
  std::array<uint64_t, kCells> cells_{};
};

}  // namespace tensorproto::example
