#include "ops/kernels/moments.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "core/kernels/lanes.h"

namespace tensorproto {
namespace {

double Front(v128_t pair) { return wasm_f64x2_extract_lane(pair, 0); }
double Back(v128_t pair) { return wasm_f64x2_extract_lane(pair, 1); }

[[gnu::always_inline]] inline v128_t DoubleLanes(double value) {
  return Lanes64(std::bit_cast<uint64_t>(value));
}

// Adding 1.5 * 2^52 leaves the nearest integer in the low bits, faster than a conversion does.
constexpr double kRounder = 0x1.8p52;

// The bin whose edges hold a value, which is `guess` or near it.
uint32_t FindBin(double value, uint32_t guess, std::span<const double> edges) {
  while (guess > 0 && value < edges[guess]) --guess;
  while (guess + 2 < edges.size() && value >= edges[guess + 1]) ++guess;
  return guess;
}

}  // namespace

[[gnu::noinline]] bool AddExtremes(const double* values, size_t count, Extremes* total) {
  const v128_t zero = DoubleLanes(0);
  const v128_t shrink = DoubleLanes(Extremes::kShrink);
  v128_t min = wasm_f64x2_splat(total->min);
  v128_t max = wasm_f64x2_splat(total->max);
  v128_t sum = zero;
  v128_t shrunk = zero;
  v128_t zeros = zero;
  // Two pairs are joined first, so that each total waits for one step in four values.
  size_t at = 0;
  for (; at + 4 <= count; at += 4) {
    const v128_t a = wasm_v128_load(values + at);
    const v128_t b = wasm_v128_load(values + at + 2);
    min = wasm_f64x2_pmin(min, wasm_f64x2_pmin(a, b));
    max = wasm_f64x2_pmax(max, wasm_f64x2_pmax(a, b));
    sum = wasm_f64x2_add(sum, wasm_f64x2_add(a, b));
    shrunk = wasm_f64x2_add(shrunk,
                            wasm_f64x2_add(wasm_f64x2_mul(a, shrink), wasm_f64x2_mul(b, shrink)));
    zeros = wasm_i64x2_sub(zeros, wasm_i64x2_add(wasm_f64x2_eq(a, zero), wasm_f64x2_eq(b, zero)));
  }
  Extremes block{std::min(Front(min), Back(min)), std::max(Front(max), Back(max)),
                 Front(sum) + Back(sum), Front(shrunk) + Back(shrunk),
                 wasm_u64x2_extract_lane(zeros, 0) + wasm_u64x2_extract_lane(zeros, 1)};
  for (; at < count; ++at) {
    block.min = std::min(block.min, values[at]);
    block.max = std::max(block.max, values[at]);
    block.sum += values[at];
    block.shrunk_sum += values[at] * Extremes::kShrink;
    block.zeros += values[at] == 0 ? 1 : 0;
  }
  if (!std::isfinite(block.shrunk_sum)) return false;
  *total = {block.min, block.max, total->sum + block.sum, total->shrunk_sum + block.shrunk_sum,
            total->zeros + block.zeros};
  return true;
}

[[gnu::noinline]] void AddSpread(const double* values, size_t count, Spread* total) {
  // Sums side by side do not wait for one another.
  constexpr size_t kLanes = 8;
  std::array<double, kLanes> sums{};
  std::array<double, kLanes> squares{};
  const auto add = [&, scale = total->scale, centre = total->centre](size_t lane, double value) {
    const double distance = value * scale - centre;
    sums[lane] += distance;
    squares[lane] += distance * distance;
  };
  size_t at = 0;
  for (; at + kLanes <= count; at += kLanes) {
    for (size_t lane = 0; lane < kLanes; ++lane) add(lane, values[at + lane]);
  }
  for (; at < count; ++at) add(0, values[at]);
  for (const double sum : sums) total->sum += sum;
  for (const double sum : squares) total->squares += sum;
}

[[gnu::noinline]] void AddToBins(const double* values, size_t count, std::span<const double> edges,
                                 double scale, uint64_t* counts) {
  const auto last = static_cast<uint32_t>(edges.size()) - 2;
  const double low = edges.front() * scale;
  const double per_unit = last == 0 ? 0 : (last + 1) / (edges.back() * scale - low);
  // How far, in bins, rounding may have moved an edge or a value's place among the bins.
  const double doubt =
      0x1p-48 * per_unit * std::max(std::fabs(low), std::fabs(edges.back() * scale)) +
      std::numeric_limits<double>::denorm_min() * scale * per_unit;
  const v128_t scales = wasm_f64x2_splat(scale);
  const v128_t lows = wasm_f64x2_splat(low);
  const v128_t per_units = wasm_f64x2_splat(per_unit);
  const v128_t lasts = wasm_f64x2_splat(last);
  const v128_t half = DoubleLanes(0.5);
  const v128_t zero = DoubleLanes(0);
  const v128_t rounder = DoubleLanes(kRounder);
  const v128_t magnitude = Lanes64(INT64_MAX);
  v128_t farthest = zero;
  const auto guess_two = [&](const double* pair) {
    // The middle of a bin has a whole number. Nothing lies outside the outermost edges.
    v128_t place = wasm_f64x2_mul(
        wasm_f64x2_sub(wasm_f64x2_mul(wasm_v128_load(pair), scales), lows), per_units);
    place = wasm_f64x2_pmin(wasm_f64x2_pmax(zero, wasm_f64x2_sub(place, half)), lasts);
    const v128_t rounded = wasm_f64x2_add(place, rounder);
    farthest = wasm_f64x2_pmax(
        farthest,
        wasm_v128_and(wasm_f64x2_sub(place, wasm_f64x2_sub(rounded, rounder)), magnitude));
    return rounded;
  };
  // All the bins of a batch are found before any is counted, so that no load waits for a store.
  std::array<uint32_t, 128> bins;
  for (size_t first = 0; first < count; first += bins.size()) {
    const size_t size = std::min(bins.size(), count - first);
    farthest = zero;
    size_t guessed = 0;
    for (; guessed + 4 <= size; guessed += 4) {
      const v128_t front = guess_two(values + first + guessed);
      const v128_t back = guess_two(values + first + guessed + 2);
      wasm_v128_store(&bins[guessed], wasm_i32x4_shuffle(front, back, 0, 2, 4, 6));
    }
    const bool are_sure = std::max(Front(farthest), Back(farthest)) < 0.5 - doubt;
    for (size_t i = are_sure ? guessed : 0; i < size; ++i) {
      bins[i] = FindBin(values[first + i], i < guessed ? bins[i] : 0, edges);
    }
    for (size_t i = 0; i < size; ++i) ++counts[bins[i]];
  }
}

}  // namespace tensorproto
