#include "formats/example/number_tally.h"

#include <algorithm>
#include <cfloat>

#include "listing/window.h"
#include "ops/kernels/moments.h"

namespace tensorproto::example {

void NumberTally::Add(Reader& values, ArrayType type) {
  constexpr size_t kBlock = Reader::kWindow / sizeof(int64_t);
  const bool is_float = type == ArrayType::kFloat32;
  const size_t width = is_float ? sizeof(float) : sizeof(int64_t);
  if (width_ == 0) width_ = is_float ? FLT_TRUE_MIN : 1;
  std::array<double, kBlock> block;
  for (uint64_t at = 0; at < values.size(); at += kBlock * width) {
    const size_t size = std::min<uint64_t>(kBlock * width, values.size() - at);
    const uint8_t* bytes = values.Peek(at, size);
    size_t count = 0;
    for (size_t i = 0; !is_float && i < size; i += width) {
      block[count++] = static_cast<double>(Load<int64_t>(bytes + i));
    }
    for (size_t i = 0; is_float && i < size; i += width) {
      const auto value = Load<float>(bytes + i);
      if (std::isfinite(value)) {
        block[count++] = value;
      } else {
        ++(std::isnan(value) ? nans_ : infinities_);
      }
    }
    if (count != 0) AddFinite({block.data(), count});
  }
}

// Each block's spread is taken around its own mean and then merged, which loses no precision for
// values that lie close together far from zero.
void NumberTally::AddFinite(std::span<const double> values) {
  Extremes extremes;
  AddExtremes(values.data(), values.size(), &extremes);
  const auto count = static_cast<double>(values.size());
  Spread spread{.scale = 1, .centre = std::clamp(extremes.sum / count, extremes.min, extremes.max)};
  AddSpread(values.data(), values.size(), &spread);
  const double drift = spread.sum / count;
  if (finite_ == 0) origin_ = spread.centre;
  const double shift = (spread.centre - origin_) + drift - mean_;
  const auto before = static_cast<double>(finite_);
  mean_ += shift * (count / (before + count));
  squares_ +=
      spread.squares - drift * spread.sum + shift * shift * before * count / (before + count);
  zeros_ += extremes.zeros;

  WidenCells(std::min(min_, extremes.min), std::max(max_, extremes.max));
  finite_ += values.size();
  const double scale = 1 / width_;
  for (const double value : values) {
    ++cells_[static_cast<int64_t>(std::floor(value * scale)) & (kCells - 1)];
  }
}

void NumberTally::WidenCells(double min, double max) {
  double width = width_;
  while (std::max(-min, max) / width > 0x1p52 ||
         std::floor(max / width) - std::floor(min / width) >= kCells) {
    width *= 2;
  }
  if (width != width_ && finite_ != 0) {
    std::array<uint64_t, kCells> merged{};
    for (int64_t cell = CellOf(min_); cell <= CellOf(max_); ++cell) {
      const double wider = std::floor(static_cast<double>(cell) * width_ / width);
      merged[static_cast<int64_t>(wider) & (kCells - 1)] += cells_[cell & (kCells - 1)];
    }
    cells_ = merged;
  }
  width_ = width;
  min_ = min;
  max_ = max;
}

Stats NumberTally::Finish(size_t bins) const {
  Stats stats;
  stats.zeros = zeros_;
  stats.nans = nans_;
  stats.infinities = infinities_;
  if (finite_ == 0) return stats;
  stats.min = min_;
  stats.max = max_;
  stats.mean = origin_ + mean_;
  stats.deviation = std::sqrt(std::max(0.0, squares_) / static_cast<double>(finite_));
  if (min_ == max_) bins = 1;
  stats.edges.assign(bins + 1, max_);
  for (size_t i = 0; i < bins; ++i) {
    stats.edges[i] = min_ + (max_ - min_) / static_cast<double>(bins) * static_cast<double>(i);
  }
  stats.counts.resize(bins);
  size_t bin = 0;
  for (int64_t cell = CellOf(min_); cell <= CellOf(max_); ++cell) {
    const double start = static_cast<double>(cell) * width_;
    while (bin + 1 < bins && start >= stats.edges[bin + 1]) ++bin;
    stats.counts[bin] += static_cast<double>(cells_[cell & (kCells - 1)]);
  }
  return stats;
}

}  // namespace tensorproto::example
