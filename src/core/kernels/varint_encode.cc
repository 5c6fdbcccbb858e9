// Each value is spread into 7-bit groups and stored whole; the output then advances by its true
// length, so that no branch depends on it. Sixteen values at a time take the narrowest of
// several ways that holds them all.
#include "core/kernels/varint_encode.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "core/kernels/bit_places.h"
#include "core/kernels/integers.h"
#include "core/kernels/lanes.h"
#include "core/wire/varint.h"

namespace tensorproto {
namespace {

// The continuation bits in the first eight bytes of a varint of each length.
constexpr auto kContinuationBits = [] {
  std::array<uint64_t, kMaxVarintBytes + 1> table{};
  for (size_t length = 2; length < table.size(); ++length) {
    table[length] = table[length - 1] << 8 | 0x80;
  }
  return table;
}();

uint8_t* EncodeOne(uint64_t value, uint8_t* to) {
  const size_t length = VarintSize(value);
  uint64_t head = (value & 0x000000000fffffff) | (value << 4 & 0x0fffffff00000000);
  // Adding a part to itself moves it up.
  head += 3 * (head & 0x0fffc0000fffc000);
  head += head & 0x3f803f803f803f80;
  head |= kContinuationBits[length];
  // The value's top bit is also the ninth byte's continuation bit, and a tenth byte is always 1.
  const auto tail = static_cast<uint16_t>(value >> 56 | 0x100);
  std::memcpy(to, &head, sizeof head);
  std::memcpy(to + sizeof head, &tail, sizeof tail);
  return to + length;
}

// Stores the bytes whose bits are set in `kept`.
[[gnu::always_inline]] inline uint8_t* Pack(v128_t bytes, uint32_t kept, uint8_t* to) {
  const auto pack_half = [&to](v128_t half, uint32_t mask) {
    wasm_v128_store64_lane(
        to, wasm_i8x16_swizzle(half, wasm_v128_load64_zero(kBitPlaces[mask].data())), 0);
    to += std::popcount(mask);
  };
  pack_half(bytes, kept & 0xff);
  pack_half(wasm_i64x2_shuffle(bytes, bytes, 1, 1), kept >> 8);
  return to;
}

// How to finish four values of up to four bytes, for each combination of their lengths. Bits i and
// i + 4 of the index are the low and high bit of the i-th length less one.
struct FourShapes {
  std::array<std::array<uint8_t, 16>, 256> shuffles;
  std::array<std::array<uint8_t, 16>, 256> continuation_bits;
  std::array<uint8_t, 256> sizes;
};

// The table is filled on first use, so that it adds nothing to the download.
[[gnu::noinline, clang::minsize]] const FourShapes& GetFourShapes() {
  static FourShapes shapes;
  if (shapes.sizes[0] != 0) return shapes;
  for (size_t i = 0; i < 4 * shapes.sizes.size(); ++i) {
    const size_t index = i / 4;
    const size_t lane = i % 4;
    const size_t last = (index >> lane & 1) | (index >> (lane + 3) & 2);
    for (size_t byte = 0; byte <= last; ++byte) {
      const size_t place = shapes.sizes[index]++;
      shapes.shuffles[index][place] = 4 * lane + byte;
      shapes.continuation_bits[index][place] = byte < last ? 0x80 : 0;
    }
  }
  return shapes;
}

class VectorEncoder {
 public:
  // Eight values below 2^14, in 16-bit lanes.
  [[gnu::always_inline]] uint8_t* Eight(v128_t values, uint8_t* to) const {
    const v128_t groups = SplitFourteens(values);
    const v128_t continues = Continues(wasm_u16x8_shr(groups, 8));
    constexpr uint32_t kFirstBytes = 0x5555;
    return Pack(wasm_v128_or(groups, continues), wasm_i8x16_bitmask(continues) << 1 | kFirstBytes,
                to);
  }

  // Four values below 2^28.
  [[gnu::always_inline]] uint8_t* Four(v128_t values, uint8_t* to) const {
    const v128_t over_two = wasm_i32x4_gt(values, low_fourteen_);
    const v128_t over_one_or_three =
        wasm_v128_xor(wasm_i32x4_gt(values, low_seven_), wasm_i32x4_gt(values, low_twenty_one_));
    const uint32_t index = wasm_i16x8_bitmask(
        wasm_i16x8_narrow_i32x4(wasm_v128_xor(over_one_or_three, over_two), over_two));
    const v128_t packed =
        wasm_i8x16_swizzle(SplitTwentyEights(values), wasm_v128_load(&shapes_.shuffles[index]));
    wasm_v128_store(to, wasm_v128_or(packed, wasm_v128_load(&shapes_.continuation_bits[index])));
    return to + shapes_.sizes[index];
  }

  // Any four values of 32 bits. `signs` has the top bit of each lane if they are signed.
  [[gnu::always_inline]] uint8_t* FourLong(v128_t values, v128_t signs, uint8_t* to) const {
    const v128_t groups = SplitTwentyEights(values);
    const v128_t top = wasm_u32x4_shr(values, 28);
    const v128_t continues =
        Continues(SmearDown32(wasm_v128_or(wasm_u32x4_shr(groups, 8), wasm_i32x4_shl(top, 24))));
    const v128_t is_negative = wasm_i32x4_shr(wasm_v128_and(values, signs), 31);
    const v128_t fronts = wasm_v128_or(groups, continues);
    const v128_t backs = wasm_v128_or(top, wasm_i32x4_shl(is_negative, 4));
    const uint32_t continued = wasm_i8x16_bitmask(continues);
    const uint32_t negatives = wasm_i32x4_bitmask(is_negative);
    const auto store = [&](uint64_t head, int lane) {
      constexpr uint16_t kNegativeTail = 0x01ff;
      std::memcpy(to, &head, sizeof head);
      std::memcpy(to + sizeof head, &kNegativeTail, sizeof kNegativeTail);
      to += 1 + std::popcount(continued & 15U << 4 * lane) + 5 * (negatives >> lane & 1);
    };
    const v128_t first = wasm_i32x4_shuffle(fronts, backs, 0, 4, 1, 5);
    const v128_t second = wasm_i32x4_shuffle(fronts, backs, 2, 6, 3, 7);
    store(wasm_u64x2_extract_lane(first, 0), 0);
    store(wasm_u64x2_extract_lane(first, 1), 1);
    store(wasm_u64x2_extract_lane(second, 0), 2);
    store(wasm_u64x2_extract_lane(second, 1), 3);
    return to;
  }

  // Two values below 2^56.
  [[gnu::always_inline]] uint8_t* Two(v128_t values, uint8_t* to) const {
    const v128_t groups =
        SplitTwentyEights(wasm_v128_bitselect(values, wasm_i64x2_shl(values, 4), low_word_));
    v128_t above = wasm_u64x2_shr(groups, 8);
    above = wasm_v128_or(above, wasm_u64x2_shr(above, 8));
    above = wasm_v128_or(above, wasm_u64x2_shr(above, 16));
    above = wasm_v128_or(above, wasm_u64x2_shr(above, 32));
    const v128_t continues = Continues(above);
    const v128_t bytes = wasm_v128_or(groups, continues);
    const uint32_t continued = wasm_i8x16_bitmask(continues);
    wasm_v128_store64_lane(to, bytes, 0);
    wasm_v128_store64_lane(to + 1 + std::popcount(continued & 0xff), bytes, 1);
    return to + 2 + std::popcount(continued);
  }

 private:
  // Adding a part to itself moves it up by a bit.
  [[gnu::always_inline]] v128_t SplitFourteens(v128_t values) const {
    return wasm_i16x8_add(values, wasm_v128_and(values, upper_seven_));
  }

  // Drops the top four bits of each 32.
  [[gnu::always_inline]] v128_t SplitTwentyEights(v128_t values) const {
    const v128_t low = wasm_v128_and(values, low_fourteen_);
    const v128_t high =
        wasm_i32x4_shl(wasm_v128_and(wasm_u32x4_shr(values, 14), low_fourteen_), 16);
    return SplitFourteens(wasm_v128_or(low, high));
  }

  [[gnu::always_inline]] static v128_t SmearDown32(v128_t bytes) {
    bytes = wasm_v128_or(bytes, wasm_u32x4_shr(bytes, 8));
    return wasm_v128_or(bytes, wasm_u32x4_shr(bytes, 16));
  }

  // A byte continues if any group above it in its value is not zero.
  [[gnu::always_inline]] v128_t Continues(v128_t above) const {
    return wasm_v128_andnot(wasm_i8x16_add(above, sevens_), sevens_);
  }

  const FourShapes& shapes_ = GetFourShapes();
  v128_t low_seven_ = Lanes32(0x7f);
  v128_t low_twenty_one_ = Lanes32(0x1fffff);
  v128_t low_word_ = Lanes64(UINT32_MAX);
  v128_t low_fourteen_ = Lanes32(0x3fff);
  v128_t upper_seven_ = Lanes16(0x3f80);
  v128_t sevens_ = Lanes16(0x7f7f);
};

// Sixteen values of any type of up to 32 bits, widened to 32.
struct Sixteen {
  v128_t a, b, c, d;

  [[gnu::always_inline]] bool FitIn(uint32_t bits) const {
    const v128_t all = wasm_v128_or(wasm_v128_or(a, b), wasm_v128_or(c, d));
    return !wasm_v128_any_true(wasm_u32x4_shr(all, bits));
  }
};

[[gnu::always_inline]] inline Sixteen LoadSixteen(ArrayType type, const uint8_t* values, size_t i) {
  if (type >= ArrayType::kUint32) {
    const uint8_t* at = values + 4 * i;
    return {wasm_v128_load(at), wasm_v128_load(at + 16), wasm_v128_load(at + 32),
            wasm_v128_load(at + 48)};
  }
  const auto eight = [=](size_t first) {
    if (type == ArrayType::kUint8) return wasm_u16x8_load8x8(values + first);
    if (type == ArrayType::kInt8) return wasm_i16x8_load8x8(values + first);
    return wasm_v128_load(values + 2 * first);
  };
  const v128_t low = eight(i);
  const v128_t high = eight(i + 8);
  if (type == ArrayType::kUint16) {
    return {wasm_u32x4_extend_low_u16x8(low), wasm_u32x4_extend_high_u16x8(low),
            wasm_u32x4_extend_low_u16x8(high), wasm_u32x4_extend_high_u16x8(high)};
  }
  return {wasm_i32x4_extend_low_i16x8(low), wasm_i32x4_extend_high_i16x8(low),
          wasm_i32x4_extend_low_i16x8(high), wasm_i32x4_extend_high_i16x8(high)};
}

// How many of the values go through vectors of 32-bit lanes.
size_t InSixteens(ArrayType type, size_t count) {
  return type >= ArrayType::kUint64 ? 0 : count / 16 * 16;
}

// The bytes that values take after their first. `count` is a multiple of 16.
size_t ExtraBytes(ArrayType type, const uint8_t* values, size_t count) {
  size_t total = 0;
  if (type == ArrayType::kUint8) {
    for (size_t i = 0; i < count; i += 16)
      total += std::popcount(wasm_i8x16_bitmask(wasm_v128_load(values + i)));
    return total;
  }
  if (type == ArrayType::kUint16) {
    // These carry into the top bit from 2^7 and from 2^14 on.
    const v128_t past_one = Lanes16(0x8000 - 0x80);
    const v128_t past_two = Lanes16(0x8000 - 0x4000);
    for (size_t i = 0; i < count; i += 8) {
      const v128_t eight = wasm_v128_load(values + 2 * i);
      total += std::popcount(wasm_i8x16_bitmask(wasm_i8x16_narrow_i16x8(
          wasm_u16x8_add_sat(eight, past_one), wasm_u16x8_add_sat(eight, past_two))));
    }
    return total;
  }
  const v128_t zero = Lanes16(0);
  const v128_t one_group = Lanes16(0x7f);
  const v128_t two_groups = Lanes16(0x3fff);
  const v128_t four_bits = Lanes16(7);
  const v128_t sign_extension = Lanes16(type == ArrayType::kUint32 ? 0 : 5);
  v128_t extra = zero;
  // Narrowing saturates, which keeps the result of these comparisons. Each gives -1 for true.
  const auto add_eight = [&](v128_t first, v128_t second) __attribute__((always_inline)) {
    const v128_t rest =
        wasm_i16x8_narrow_i32x4(wasm_u32x4_shr(first, 7), wasm_u32x4_shr(second, 7));
    const v128_t top =
        wasm_i16x8_narrow_i32x4(wasm_u32x4_shr(first, 28), wasm_u32x4_shr(second, 28));
    const v128_t longer =
        wasm_i16x8_add(wasm_i16x8_add(wasm_i16x8_gt(rest, zero), wasm_i16x8_gt(rest, one_group)),
                       wasm_i16x8_add(wasm_i16x8_gt(rest, two_groups), wasm_i16x8_gt(top, zero)));
    return wasm_i16x8_sub(wasm_v128_and(wasm_i16x8_gt(top, four_bits), sign_extension), longer);
  };
  for (size_t i = 0; i < count; i += 16) {
    const Sixteen next = LoadSixteen(type, values, i);
    if (next.FitIn(7)) continue;
    const v128_t both = wasm_i16x8_add(add_eight(next.a, next.b), add_eight(next.c, next.d));
    extra = wasm_i32x4_add(extra, wasm_i32x4_extadd_pairwise_i16x8(both));
  }
  return wasm_i32x4_extract_lane(extra, 0) + wasm_i32x4_extract_lane(extra, 1) +
         wasm_i32x4_extract_lane(extra, 2) + wasm_i32x4_extract_lane(extra, 3);
}

// The values that are left after the sixteens, as 64-bit ones. Only those of that width can be
// many.
class Rest {
 public:
  Rest(ArrayType type, const uint8_t* values, size_t count)
      : bytes_(values), count_(count - InSixteens(type, count)) {
    if (type >= ArrayType::kUint64) return;
    const size_t width = ArrayWidth(type);
    const size_t spare_bits = 64 - 8 * width;
    const bool is_signed =
        type == ArrayType::kInt8 || type == ArrayType::kInt16 || type == ArrayType::kInt32;
#pragma clang loop vectorize(disable)
    for (size_t i = 0; i < count_; ++i) {
      uint64_t bits = 0;
      std::memcpy(&bits, values + (count - count_ + i) * width, width);
      widened_[i] = is_signed ? static_cast<int64_t>(bits << spare_bits) >> spare_bits
                              : static_cast<int64_t>(bits);
    }
    bytes_ = reinterpret_cast<const uint8_t*>(widened_.data());
  }

  size_t count() const { return count_; }
  v128_t pair(size_t i) const { return wasm_v128_load(bytes_ + i * sizeof(uint64_t)); }
  uint64_t operator[](size_t i) const {
    uint64_t value = 0;
    std::memcpy(&value, bytes_ + i * sizeof value, sizeof value);
    return value;
  }

 private:
  const uint8_t* bytes_;
  size_t count_;
  std::array<int64_t, 16> widened_;
};

}  // namespace

[[gnu::noinline]] size_t VarintsSize(ArrayType type, const uint8_t* values, size_t count) {
  const size_t vectored = InSixteens(type, count);
  size_t size = vectored + ExtraBytes(type, values, vectored);
  const Rest rest(type, values, count);
  for (size_t i = 0; i < rest.count(); ++i) size += VarintSize(rest[i]);
  return size;
}

[[gnu::noinline]] size_t EncodeVarints(ArrayType type, const uint8_t* values, size_t count,
                                       uint8_t* out) {
  const VectorEncoder encoder;
  const v128_t signs = Lanes32(type == ArrayType::kUint32 ? 0 : INT32_MIN);
  uint8_t* to = out;
  for (size_t at = 0, end = InSixteens(type, count); at < end; at += 16) {
    const Sixteen next = LoadSixteen(type, values, at);
    if (next.FitIn(14)) {
      const v128_t front = wasm_i16x8_narrow_i32x4(next.a, next.b);
      const v128_t back = wasm_i16x8_narrow_i32x4(next.c, next.d);
      if (next.FitIn(7)) {
        wasm_v128_store(to, wasm_u8x16_narrow_i16x8(front, back));
        to += 16;
      } else {
        to = encoder.Eight(back, encoder.Eight(front, to));
      }
    } else if (next.FitIn(28)) {
      to = encoder.Four(next.b, encoder.Four(next.a, to));
      to = encoder.Four(next.d, encoder.Four(next.c, to));
    } else {
      for (const v128_t four : {next.a, next.b, next.c, next.d})
        to = encoder.FourLong(four, signs, to);
    }
  }
  const Rest rest(type, values, count);
  size_t at = 0;
  for (; at + 2 <= rest.count(); at += 2) {
    const v128_t pair = rest.pair(at);
    if (wasm_v128_any_true(wasm_u64x2_shr(pair, 56))) break;
    to = encoder.Two(pair, to);
  }
  // Where there is one long value there are usually more, so all that follow go one at a time.
  for (; at < rest.count(); ++at) to = EncodeOne(rest[at], to);
  return static_cast<size_t>(to - out);
}

}  // namespace tensorproto
