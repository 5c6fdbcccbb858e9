#include "ops/kernels/shuffle.h"

#include <algorithm>
#include <cstring>

#include "core/kernels/simd.h"

namespace tensorproto {
namespace {

// A swizzle gives zero for this index.
constexpr uint8_t kNoByte = 0x80;

// An item is copied in pieces of a fixed size, of which the last overlaps the one before.
template <size_t kPiece>
void ScatterBy(const uint8_t* from, size_t count, size_t size, Spaced<uint8_t> to) {
  const size_t last = size - kPiece;
  for (; count > 0; --count, from += size, to.first += to.stride) {
    for (size_t at = 0; at < last; at += kPiece) std::memcpy(to.first + at, from + at, kPiece);
    std::memcpy(to.first + last, from + last, kPiece);
  }
}

}  // namespace

void Scatter(const uint8_t* from, size_t count, size_t size, Spaced<uint8_t> to) {
  if (size >= 16) return ScatterBy<16>(from, count, size, to);
  if (size >= 4) return ScatterBy<4>(from, count, size, to);
  ScatterBy<1>(from, count, size, to);
}

[[clang::minsize]] void ItemPattern::Add(int32_t offset, size_t width) {
  for (size_t i = 0; i < width; ++i) offsets[size++] = offset++;
}

[[clang::minsize]] void ItemPattern::AddConstant(const uint8_t* element, size_t width) {
  for (size_t i = 0; i < width; ++i) {
    constants[size] = element[i];
    offsets[size++] = kConstant;
  }
}

[[clang::minsize]] Shuffle::Shuffle(const ItemPattern& item, int32_t stride, size_t count)
    : stride_(stride),
      count_(count),
      item_size_(item.size),
      items_in_step_(std::min(count, ItemPattern::kMaxBytes / item.size)) {
  while (!TryPlan(item)) items_in_step_ = (items_in_step_ + 1) / 2;
}

// Each load starts at the lowest byte that is still wanted, and supplies all that it reaches.
[[clang::minsize]] bool Shuffle::TryPlan(const ItemPattern& item) {
  std::array<int32_t, 16> wanted;
  const size_t size = items_in_step_ * item.size;
  for (size_t at = 0, i = 0; i < items_in_step_; ++i) {
    for (size_t byte = 0; byte < item.size; ++byte, ++at) {
      const int32_t offset = item.offsets[byte];
      wanted[at] = offset + (offset == ItemPattern::kConstant ? 0 : stride_ * static_cast<int>(i));
      constants_[at] = item.constants[byte];
    }
  }
  // An item that is all constants takes one load, and picks nothing from it.
  picks_[0].fill(kNoByte);
  for (loads_ = 0;; ++loads_) {
    const int32_t start = *std::min_element(wanted.begin(), wanted.begin() + size);
    if (start == ItemPattern::kConstant) return true;
    if (loads_ == kMaxLoads) return false;
    starts_[loads_] = start;
    for (size_t at = 0; at < size; ++at) {
      const bool is_reached = wanted[at] < start + 16;
      picks_[loads_][at] = is_reached ? wanted[at] - start : kNoByte;
      if (is_reached) wanted[at] = ItemPattern::kConstant;
    }
  }
}

template <size_t kLoads>
[[gnu::noinline]] void Shuffle::CopyWith(const uint8_t* from, uint8_t* to) const {
  std::array<v128_t, kLoads> picks;
  std::array<ptrdiff_t, kLoads> starts;
#pragma clang loop unroll(full)
  for (size_t i = 0; i < kLoads; ++i) {
    picks[i] = wasm_v128_load(picks_[i].data());
    starts[i] = starts_[i] - starts_[0];
  }
  const v128_t constants = wasm_v128_load(constants_.data());
  const auto pick = [&](const uint8_t* items) __attribute__((always_inline)) {
    v128_t picked = wasm_v128_or(constants, wasm_i8x16_swizzle(wasm_v128_load(items), picks[0]));
#pragma clang loop unroll(full)
    for (size_t i = 1; i < kLoads; ++i)
      picked =
          wasm_v128_or(picked, wasm_i8x16_swizzle(wasm_v128_load(items + starts[i]), picks[i]));
    return picked;
  };
  from += starts_[0];
  // The last step overlaps the one before it, so that it loads nothing beyond the last item.
  const auto before_last = static_cast<ptrdiff_t>(count_ - items_in_step_);
  const v128_t last = pick(from + before_last * stride_);
  uint8_t* const last_to = to + before_last * item_size_;
  const ptrdiff_t from_step = static_cast<ptrdiff_t>(items_in_step_) * stride_;
  const size_t to_step = items_in_step_ * item_size_;
  for (; to + to_step < last_to; from += 2 * from_step, to += 2 * to_step) {
    wasm_v128_store(to, pick(from));
    wasm_v128_store(to + to_step, pick(from + from_step));
  }
  if (to < last_to) wasm_v128_store(to, pick(from));
  wasm_v128_store(last_to, last);
}

void Shuffle::Copy(const uint8_t* from, uint8_t* to) const {
  if (loads_ <= 1) return CopyWith<1>(from, to);
  if (loads_ == 2) return CopyWith<2>(from, to);
  if (loads_ == 3) return CopyWith<3>(from, to);
  CopyWith<4>(from, to);
}

}  // namespace tensorproto
