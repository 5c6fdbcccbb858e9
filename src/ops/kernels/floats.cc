#include "ops/kernels/floats.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/kernels/lanes.h"
#include "ops/kernels/moments.h"

namespace tensorproto {
namespace {

// Two values as doubles. Loading each pair apart costs less than moving the upper one down.
[[gnu::always_inline]] inline v128_t LoadPair(const float* values) {
  return wasm_f64x2_promote_low_f32x4(wasm_v128_load64_zero(values));
}

template <typename Number>
std::array<Number, sizeof(v128_t) / sizeof(Number)> LanesOf(v128_t vector) {
  std::array<Number, sizeof(v128_t) / sizeof(Number)> lanes;
  wasm_v128_store(lanes.data(), vector);
  return lanes;
}

double SumOf(v128_t pair) { return LanesOf<double>(pair)[0] + LanesOf<double>(pair)[1]; }

}  // namespace

// Adding the lowest bit of the exponent carries into the sign only if all its bits are set.
[[gnu::noinline]] bool HasNonFinite(const uint8_t* bytes, size_t size, uint64_t exponents) {
  const uint64_t lowest = exponents & ~(exponents << 1);
  const v128_t mask = Lanes64(exponents);
  const v128_t one = Lanes64(lowest);
  const auto carried = [&](size_t at) {
    return wasm_i64x2_add(wasm_v128_and(wasm_v128_load(bytes + at), mask), one);
  };
  v128_t seen = Lanes64(0);
  for (size_t at = 0; at < size; at += 32) {
    seen = wasm_v128_or(seen, wasm_v128_or(carried(at), carried(at + 16)));
  }
  return wasm_v128_any_true(wasm_v128_andnot(seen, mask));
}

// The square of a float32 is exact as a double, and no sum of them overflows.
[[gnu::noinline]] FloatSums SumFloats(const float* values, size_t count) {
  const v128_t zero = Lanes32(0);
  v128_t min = wasm_f32x4_splat(INFINITY);
  v128_t max = wasm_f32x4_splat(-INFINITY);
  v128_t sum = zero;
  v128_t squares = zero;
  v128_t zeros = zero;
  const auto square = [](v128_t pair) { return wasm_f64x2_mul(pair, pair); };
  // Eight values are joined first, so that each total waits for only one step of theirs.
  const float* at = values;
  for (const float* end = values + count / 8 * 8; at < end; at += 8) {
    const v128_t front = wasm_v128_load(at);
    const v128_t back = wasm_v128_load(at + 4);
    min = wasm_f32x4_pmin(min, wasm_f32x4_pmin(front, back));
    max = wasm_f32x4_pmax(max, wasm_f32x4_pmax(front, back));
    zeros = wasm_i32x4_sub(zeros,
                           wasm_i32x4_add(wasm_f32x4_eq(front, zero), wasm_f32x4_eq(back, zero)));
    const v128_t a = wasm_f64x2_promote_low_f32x4(front);
    const v128_t b = LoadPair(at + 2);
    const v128_t c = wasm_f64x2_promote_low_f32x4(back);
    const v128_t d = LoadPair(at + 6);
    sum = wasm_f64x2_add(sum, wasm_f64x2_add(wasm_f64x2_add(a, b), wasm_f64x2_add(c, d)));
    squares = wasm_f64x2_add(squares, wasm_f64x2_add(wasm_f64x2_add(square(a), square(b)),
                                                     wasm_f64x2_add(square(c), square(d))));
  }
  FloatSums sums{std::ranges::min(LanesOf<float>(min)), std::ranges::max(LanesOf<float>(max)),
                 SumOf(sum), SumOf(squares), 0};
  for (const uint32_t lane : LanesOf<uint32_t>(zeros)) sums.zeros += lane;
  for (; at < values + count; ++at) {
    sums.min = std::min(sums.min, *at);
    sums.max = std::max(sums.max, *at);
    sums.sum += *at;
    sums.squares += double{*at} * *at;
    sums.zeros += *at == 0 ? 1 : 0;
  }
  return sums;
}

[[gnu::noinline]] double SumSquaresAround(const float* values, size_t count, double centre) {
  const v128_t centres = wasm_f64x2_splat(centre);
  const auto square_at = [&](size_t at) {
    const v128_t distances = wasm_f64x2_sub(LoadPair(values + at), centres);
    return wasm_f64x2_mul(distances, distances);
  };
  v128_t squares = Lanes32(0);
  size_t at = 0;
  for (; at + 4 <= count; at += 4) {
    squares = wasm_f64x2_add(squares, wasm_f64x2_add(square_at(at), square_at(at + 2)));
  }
  double total = SumOf(squares);
  for (; at < count; ++at) total += (values[at] - centre) * (values[at] - centre);
  return total;
}

// This is AddToBins in four lanes. A batch with a value too near an edge to tell is left to that.
[[gnu::noinline]] void AddFloatsToBins(const float* values, size_t count,
                                       std::span<const double> edges, uint64_t* counts) {
  constexpr size_t kBatch = 64;
  const auto bins = static_cast<float>(edges.size() - 1);
  const auto low = static_cast<float>(edges.front());
  const auto per_unit = static_cast<float>(bins / (edges.back() - edges.front()));
  // Each of a few steps rounds a place, which is at most `bins`, to 24 bits. The edges are rounded
  // too, which shows where the values lie close together far from zero.
  const double doubt = bins * 0x1p-21 + 0x1p-48 * per_unit * std::fabs(low);
  const bool is_in_range = std::isnormal(per_unit) && edges.back() - edges.front() < 0x1p120;
  const v128_t lows = wasm_f32x4_splat(low);
  const v128_t per_units = wasm_f32x4_splat(per_unit);
  const v128_t lasts = wasm_f32x4_splat(bins - 1);
  const v128_t half = Lanes32(std::bit_cast<int32_t>(0.5F));
  // Adding 2^23 leaves the nearest integer in the low bits.
  const v128_t rounder = Lanes32(std::bit_cast<int32_t>(0x1p23F));
  const v128_t magnitude = Lanes32(INT32_MAX);
  const v128_t zero = Lanes32(0);
  const v128_t sure = wasm_f32x4_splat(static_cast<float>(0.5 - doubt));
  std::array<uint32_t, kBatch> found;
  for (size_t first = 0; first < count; first += kBatch) {
    const size_t size = std::min(kBatch, count - first);
    bool is_sure = is_in_range && size == kBatch;
    if (is_sure) {
      v128_t farthest = zero;
      for (size_t i = 0; i < kBatch; i += 4) {
        const v128_t offsets = wasm_f32x4_sub(wasm_v128_load(values + first + i), lows);
        const v128_t middles = wasm_f32x4_sub(wasm_f32x4_mul(offsets, per_units), half);
        const v128_t places = wasm_f32x4_pmin(wasm_f32x4_pmax(zero, middles), lasts);
        const v128_t rounded = wasm_f32x4_add(places, rounder);
        const v128_t away = wasm_f32x4_sub(places, wasm_f32x4_sub(rounded, rounder));
        farthest = wasm_f32x4_pmax(farthest, wasm_v128_and(away, magnitude));
        wasm_v128_store(&found[i], wasm_i32x4_sub(rounded, rounder));
      }
      is_sure = wasm_i32x4_all_true(wasm_f32x4_lt(farthest, sure));
    }
    if (is_sure) {
      for (const uint32_t bin : found) ++counts[bin];
      continue;
    }
    std::array<double, kBatch> doubles;
    std::copy_n(values + first, size, doubles.begin());
    AddToBins(doubles.data(), size, edges, 1, counts);
  }
}

[[gnu::noinline]] FloatErrors MeasureErrors(const float* a, const float* b, size_t count,
                                            double rtol, double atol) {
  const v128_t magnitude = Lanes64(INT64_MAX);
  const v128_t rtols = wasm_f64x2_splat(rtol);
  const v128_t atols = wasm_f64x2_splat(atol);
  v128_t errors = Lanes64(0);
  v128_t firsts = errors;
  v128_t largest = errors;
  v128_t relative = errors;
  v128_t mismatches = errors;
  for (size_t at = 0; at < count; at += 2) {
    const v128_t first = LoadPair(a + at);
    const v128_t second = LoadPair(b + at);
    const v128_t error = wasm_v128_and(wasm_f64x2_sub(first, second), magnitude);
    const v128_t reference = wasm_v128_and(second, magnitude);
    // The compiler makes a shorter loop for the usual tolerance.
    const v128_t allowed =
        rtol == 0 ? atols : wasm_f64x2_add(atols, wasm_f64x2_mul(rtols, reference));
    errors = wasm_f64x2_add(errors, wasm_f64x2_mul(error, error));
    firsts = wasm_f64x2_add(firsts, wasm_f64x2_mul(first, first));
    largest = wasm_f64x2_pmax(largest, error);
    // Two zeros give NaN here, which pmax passes over.
    relative = wasm_f64x2_pmax(relative, wasm_f64x2_div(error, reference));
    mismatches = wasm_i64x2_sub(mismatches, wasm_f64x2_gt(error, allowed));
  }
  return {{SumOf(errors), SumOf(firsts)},
          std::ranges::max(LanesOf<double>(largest)),
          std::ranges::max(LanesOf<double>(relative)),
          LanesOf<uint64_t>(mismatches)[0] + LanesOf<uint64_t>(mismatches)[1]};
}

[[gnu::noinline]] void SubtractDoubles(const double* a, const double* b, size_t count, double* to) {
  for (size_t at = 0; at < count; at += 2) {
    const v128_t first = wasm_v128_load(a + at);
    const v128_t second = wasm_v128_load(b + at);
    const v128_t are_nan =
        wasm_v128_and(wasm_f64x2_ne(first, first), wasm_f64x2_ne(second, second));
    const v128_t agree = wasm_v128_or(wasm_f64x2_eq(first, second), are_nan);
    wasm_v128_store(to + at, wasm_v128_andnot(wasm_f64x2_sub(first, second), agree));
  }
}

}  // namespace tensorproto
