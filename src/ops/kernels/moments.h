// The inner loops of stats.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

namespace tensorproto {

struct Extremes {
  static constexpr double kShrink = 0x1p-64;

  double min = INFINITY;
  double max = -INFINITY;
  double sum = 0;
  double shrunk_sum = 0;  // Of the values times kShrink, for when `sum` overflows.
  uint64_t zeros = 0;
};

// Returns false, and adds nothing, unless all the values are finite.
bool AddExtremes(const double* values, size_t count, Extremes* total);

// Sums of value * scale - centre.
struct Spread {
  double scale;
  double centre;
  double sum = 0;
  double squares = 0;
};

void AddSpread(const double* values, size_t count, Spread* total);

// The values must lie within the edges, which are evenly spaced. `scale` keeps their span finite.
void AddToBins(const double* values, size_t count, std::span<const double> edges, double scale,
               uint64_t* counts);

}  // namespace tensorproto
