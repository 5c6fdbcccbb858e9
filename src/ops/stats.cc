// Squares of values that lie close together far from zero would lose their deviation, so it is
// measured around a mean: that of each block for float32 and halves, and otherwise that of all the
// values, in a second pass.
#include "ops/stats.h"

#include <algorithm>
#include <array>
#include <span>

#include "core/kernels/integers.h"
#include "ops/float_blocks.h"
#include "ops/kernels/floats.h"
#include "ops/kernels/moments.h"
#include "ops/numbers.h"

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
template <typename Float>
size_t KeepFinite(Float* values, size_t count, uint64_t* nans) {
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    if (std::isnan(values[i])) ++*nans;
    if (std::isfinite(values[i])) values[kept++] = values[i];
  }
  return kept;
}

// Values times `scale` have squares and widths that are in range.
void SetEdges(size_t bins, double scale, Stats* stats) {
  const double low = stats->min * scale;
  const double width = stats->max * scale - low;
  if (width == 0) bins = 1;
  stats->edges.assign(bins + 1, stats->max);
  for (size_t i = 0; i < bins; ++i) {
    stats->edges[i] = (low + width / static_cast<double>(bins) * static_cast<double>(i)) / scale;
  }
}

// The sum of the squares of a block's distances from its own mean.
double ScatterOf(const float* values, size_t count, const FloatSums& sums) {
  const double mean = sums.sum / static_cast<double>(count);
  const double scatter = sums.squares - mean * sums.sum;
  // The subtraction has lost at most four bits, as it does for weights around zero.
  return scatter * 16 >= sums.squares ? scatter : SumSquaresAround(values, count, mean);
}

void BinFloats(const Tensor& tensor, size_t bins, Stats* stats) {
  SetEdges(bins, 1, stats);
  std::vector<uint64_t> counts(stats->edges.size() - 1);
  const bool are_finite = stats->nans + stats->infinities == 0;
  for (FloatBlocks block(tensor); block.Next();) {
    uint64_t counted_before = 0;
    const size_t count =
        are_finite ? block.count() : KeepFinite(block.values(), block.count(), &counted_before);
    AddFloatsToBins(block.values(), count, stats->edges, counts.data());
  }
  stats->counts.assign(counts.begin(), counts.end());
}

void SummariseFloats(const Tensor& tensor, size_t bins, Stats* stats) {
  float min = INFINITY;
  float max = -INFINITY;
  double finite = 0;
  double sum = 0;
  double scatter = 0;
  for (FloatBlocks block(tensor); block.Next();) {
    size_t count = block.count();
    FloatSums sums = SumFloats(block.values(), count);
    if (!std::isfinite(sums.squares)) {
      count = KeepFinite(block.values(), count, &stats->nans);
      sums = SumFloats(block.values(), count);
    }
    if (count == 0) continue;
    const auto added = static_cast<double>(count);
    // Two parts scatter more than each alone by the distance between their means.
    const double distance = finite == 0 ? 0 : sums.sum / added - sum / finite;
    scatter += ScatterOf(block.values(), count, sums) +
               distance * distance * finite * added / (finite + added);
    min = std::min(min, sums.min);
    max = std::max(max, sums.max);
    stats->zeros += sums.zeros;
    sum += sums.sum;
    finite += added;
  }
  stats->infinities = tensor.count - static_cast<uint64_t>(finite) - stats->nans;
  if (finite == 0) return;
  stats->min = min;
  stats->max = max;
  stats->mean = std::clamp<double>(sum / finite, min, max);
  stats->deviation = min == max ? 0 : std::sqrt(scatter / finite);
  if (bins != 0) BinFloats(tensor, bins, stats);
}

// Doubles would round 64-bit integers before large ones of opposite signs could cancel.
double ExactMean(const Tensor& tensor) {
  __int128 sum = 0;
  Integers values;
  for (Windows window(tensor, tensor.count, kNumberBlock); window.Next();) {
    LoadIntegers(tensor.dtype->array, window.bytes(), window.count(), values.data());
    for (const int64_t value : std::span(values).first(window.count())) {
      sum += tensor.dtype->kind == Kind::kSigned ? __int128{value} : static_cast<uint64_t>(value);
    }
  }
  const auto count = static_cast<__int128>(tensor.count);
  if (sum > -(__int128{1} << 53) && sum < __int128{1} << 53) {
    return static_cast<double>(sum) / static_cast<double>(count);
  }
  const __int128 whole = sum / count;
  // The remainder fits in 64 bits. A second 128-bit product in this module would keep the linker
  // from inlining the one in std::to_chars, and so slow the printing of doubles by a third.
  const auto rest = static_cast<int64_t>(static_cast<uint64_t>(sum) -
                                         static_cast<uint64_t>(whole) * tensor.count);
  return static_cast<double>(whole) + static_cast<double>(rest) / static_cast<double>(count);
}

void SummariseDoubles(const Tensor& tensor, size_t bins, Stats* stats) {
  Extremes all;
  uint64_t finite = 0;
  for (DoubleBlocks blocks(tensor); NextReals(tensor, blocks);) {
    size_t count = blocks.count();
    while (!AddExtremes(blocks.values().data(), count, &all)) {
      count = KeepFinite(blocks.values().data(), count, &stats->nans);
    }
    finite += count;
  }
  stats->zeros = all.zeros;
  stats->infinities = tensor.count - finite - stats->nans;
  if (finite == 0) return;
  stats->min = all.min;
  stats->max = all.max;
  const auto n = static_cast<double>(finite);
  const double mean = std::isfinite(all.sum) ? all.sum / n : all.shrunk_sum / n / Extremes::kShrink;

  // From here on values are scaled by a power of two, so that squares and widths stay in range.
  const double largest = std::max(-all.min, all.max);
  const double scale = largest > 0x1p400 ? 0x1p-600 : largest < 0x1p-400 ? 0x1p600 : 1;
  const double width = all.max * scale - all.min * scale;
  if (bins != 0) SetEdges(bins, scale, stats);
  std::vector<uint64_t> counts(bins == 0 ? 0 : stats->edges.size() - 1);
  Spread spread{.scale = scale, .centre = std::clamp(mean, all.min, all.max) * scale};
  for (DoubleBlocks blocks(tensor); NextReals(tensor, blocks);) {
    uint64_t counted_before = 0;
    const size_t count = finite == tensor.count
                             ? blocks.count()
                             : KeepFinite(blocks.values().data(), blocks.count(), &counted_before);
    AddSpread(blocks.values().data(), count, &spread);
    if (bins != 0) AddToBins(blocks.values().data(), count, stats->edges, scale, counts.data());
  }
  stats->counts.assign(counts.begin(), counts.end());
  const double drift = spread.sum / n;
  stats->mean = mean;
  // The drift corrects the rounding of the first pass, unless its own rounding is the larger.
  if (width < std::fabs(spread.centre)) stats->mean = (spread.centre + drift) / scale;
  stats->deviation = std::sqrt(std::max(0.0, spread.squares / n - drift * drift)) / scale;
  if (tensor.dtype->is_integer() && tensor.dtype->bits == 64) stats->mean = ExactMean(tensor);
}

// The exponent bits of each element of eight bytes, or 0 for a dtype whose NaN has another form.
uint64_t ExponentsOf(const DType& dtype) {
  if (dtype.array == ArrayType::kFloat64) return 0x7ff0'0000'0000'0000;
  if (dtype.array == ArrayType::kFloat32) return 0x7f80'0000'7f80'0000;
  const auto [exponent_bits, mantissa_bits, bias, specials] = dtype.small_float;
  if (specials != SmallFloat::Specials::kIeee) return 0;
  const uint64_t each_element = UINT64_MAX / ((uint64_t{1} << dtype.bits) - 1);
  return (((uint64_t{1} << exponent_bits) - 1) << mantissa_bits) * each_element;
}

}  // namespace

Status ComputeStats(const Tensor& tensor, size_t bins, Stats* stats) {
  TP_TRY(RequireNumeric(tensor, "stats"));
  (FloatBlocks::Takes(*tensor.dtype) ? SummariseFloats : SummariseDoubles)(tensor, bins, stats);
  return {};
}

bool IsFinite(const Tensor& tensor) {
  if (!tensor.dtype->is_numeric() || tensor.dtype->is_integer()) return true;
  const uint64_t exponents = ExponentsOf(*tensor.dtype);
  if (exponents == 0) {
    Stats stats;
    SummariseDoubles(tensor, 0, &stats);
    return stats.nans + stats.infinities == 0;
  }
  constexpr size_t kBytes = 1 << 15;
  constexpr size_t kPadding = 32;
  alignas(16) std::array<uint8_t, kBytes + kPadding> bytes;
  for (uint64_t at = 0; at < tensor.byte_size(); at += kBytes) {
    const auto size = static_cast<size_t>(std::min<uint64_t>(kBytes, tensor.byte_size() - at));
    host::Read(tensor.data, {at, size}, bytes.data());
    std::fill_n(&bytes[size], kPadding, 0);
    if (HasNonFinite(bytes.data(), size, exponents)) return false;
  }
  return true;
}

}  // namespace tensorproto
