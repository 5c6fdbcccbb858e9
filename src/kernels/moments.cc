#include "kernels/moments.h"

#include <algorithm>
#include <array>
#include <bit>

#include "kernels/simd.h"

namespace tensorproto {
namespace {

double Front(v128_t pair) { return wasm_f64x2_extract_lane(pair, 0); }
double Back(v128_t pair) { return wasm_f64x2_extract_lane(pair, 1); }

}  // namespace

[[gnu::noinline]] bool AddExtremes(const double* values, size_t count, Extremes* total) {
  const v128_t zero = wasm_f64x2_splat(0);
  const v128_t shrink = wasm_f64x2_splat(Extremes::kShrink);
  v128_t min = wasm_f64x2_splat(total->min);
  v128_t max = wasm_f64x2_splat(total->max);
  v128_t sum = zero;
  v128_t shrunk = zero;
  v128_t zeros = zero;
  // An odd last value fills both lanes for the extremes, and one for the sums.
  const auto add = [&](v128_t both, v128_t once, v128_t is_zero) {
    min = wasm_f64x2_pmin(min, both);
    max = wasm_f64x2_pmax(max, both);
    sum = wasm_f64x2_add(sum, once);
    shrunk = wasm_f64x2_add(shrunk, wasm_f64x2_mul(once, shrink));
    zeros = wasm_i64x2_sub(zeros, is_zero);
  };
  for (size_t i = 0; i + 2 <= count; i += 2) {
    const v128_t pair = wasm_v128_load(values + i);
    add(pair, pair, wasm_f64x2_eq(pair, zero));
  }
  if (count % 2 != 0) {
    const double last = values[count - 1];
    add(wasm_f64x2_splat(last), wasm_f64x2_make(last, 0), wasm_i64x2_make(last == 0 ? -1 : 0, 0));
  }
  const double shrunk_sum = Front(shrunk) + Back(shrunk);
  if (!std::isfinite(shrunk_sum)) return false;
  total->min = std::min(Front(min), Back(min));
  total->max = std::max(Front(max), Back(max));
  total->sum += Front(sum) + Back(sum);
  total->shrunk_sum += shrunk_sum;
  total->zeros += wasm_i64x2_extract_lane(zeros, 0) + wasm_i64x2_extract_lane(zeros, 1);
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
                                 double scale, double* counts) {
  const auto last = static_cast<uint32_t>(edges.size()) - 2;
  const double low = edges.front() * scale;
  const double per_unit = last == 0 ? 0 : (last + 1) / (edges.back() * scale - low);
  const double* edge = edges.data();
  for (size_t i = 0; i < count; ++i) {
    const double value = values[i];
    // Adding 1.5 * 2^52 leaves the nearest integer in the low bits, faster than a conversion does.
    const double place = (value * scale - low) * per_unit - 0.5 + 0x1.8p52;
    auto bin = std::min(static_cast<uint32_t>(std::bit_cast<uint64_t>(place)), last);
    // Rounding can put the guess on the wrong side of an edge.
    if (value < edge[bin] || value >= edge[bin + 1]) [[unlikely]] {
      while (bin > 0 && value < edge[bin]) --bin;
      while (bin < last && value >= edge[bin + 1]) ++bin;
    }
    counts[bin] += 1;
  }
}

}  // namespace tensorproto
