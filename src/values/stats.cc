// Two passes: the range and mean, then the spread around that mean and the histogram. One pass
// would lose the deviation of values that lie close together far from zero.
#include "values/stats.h"

#include <algorithm>

#include "kernels/moments.h"
#include "values/numbers.h"

namespace tensorproto {
namespace {

// Moves to the next block and leaves one real number for each element.
bool NextReals(const Tensor& tensor, DoubleBlocks& blocks) {
  if (!blocks.Next()) return false;
  if (tensor.dtype->kind == Kind::kComplex) {
    Doubles& values = blocks.values();
    for (size_t i = 0; i < blocks.count(); ++i)
      values[i] = Magnitude(values[2 * i], values[2 * i + 1]);
  }
  return true;
}

// Moves the finite values to the front, and returns how many there are.
size_t KeepFinite(Doubles& values, size_t count, uint64_t* nans) {
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    if (std::isnan(values[i])) ++*nans;
    if (std::isfinite(values[i])) values[kept++] = values[i];
  }
  return kept;
}

}  // namespace

Status ComputeStats(const Tensor& tensor, size_t bins, Stats* stats) {
  TP_TRY(RequireNumeric(tensor, "stats"));
  Extremes all;
  uint64_t finite = 0;
  for (DoubleBlocks blocks(tensor); NextReals(tensor, blocks);) {
    size_t count = blocks.count();
    while (!AddExtremes(blocks.values().data(), count, &all)) {
      count = KeepFinite(blocks.values(), count, &stats->nans);
    }
    finite += count;
  }
  stats->zeros = all.zeros;
  stats->infinities = tensor.count - finite - stats->nans;
  if (finite == 0) return {};
  stats->min = all.min;
  stats->max = all.max;
  const auto n = static_cast<double>(finite);
  const double mean = std::isfinite(all.sum) ? all.sum / n : all.shrunk_sum / n / Extremes::kShrink;

  // From here on values are scaled by a power of two, so that squares and widths stay in range.
  const double largest = std::max(-all.min, all.max);
  const double scale = largest > 0x1p400 ? 0x1p-600 : largest < 0x1p-400 ? 0x1p600 : 1;
  const double low = all.min * scale;
  const double width = all.max * scale - low;
  if (width == 0) bins = 1;
  std::vector<uint64_t> counts(bins);
  stats->edges.assign(bins + 1, all.max);
  for (size_t i = 0; i < bins; ++i) {
    stats->edges[i] = (low + width / static_cast<double>(bins) * static_cast<double>(i)) / scale;
  }
  Spread spread{.scale = scale, .centre = std::clamp(mean, all.min, all.max) * scale};
  for (DoubleBlocks blocks(tensor); NextReals(tensor, blocks);) {
    uint64_t counted_before = 0;
    const size_t count = finite == tensor.count
                             ? blocks.count()
                             : KeepFinite(blocks.values(), blocks.count(), &counted_before);
    AddSpread(blocks.values().data(), count, &spread);
    AddToBins(blocks.values().data(), count, stats->edges, scale, counts.data());
  }
  stats->counts.assign(counts.begin(), counts.end());
  const double drift = spread.sum / n;
  stats->mean = mean;
  // The drift corrects the rounding of the first pass, unless its own rounding is the larger.
  if (width < std::fabs(spread.centre)) stats->mean = (spread.centre + drift) / scale;
  stats->deviation = std::sqrt(std::max(0.0, spread.squares / n - drift * drift)) / scale;
  return {};
}

}  // namespace tensorproto
