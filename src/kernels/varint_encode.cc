// Each value is spread into 7-bit groups and stored whole; the output then advances by its true
// length, so that no branch depends on it. Values of up to 32 bits go four to a vector.
#include "kernels/varint_encode.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "kernels/bit_places.h"
#include "kernels/integers.h"
#include "kernels/simd.h"
#include "wire/varint.h"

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

// Four values below 2^28.
[[gnu::always_inline]] inline uint8_t* EncodeFour(v128_t values, uint8_t* to) {
  v128_t groups = wasm_v128_bitselect(values, wasm_i32x4_shl(values, 2), wasm_i32x4_splat(0xffff));
  groups = wasm_v128_and(groups, wasm_i16x8_splat(0x3fff));
  groups = wasm_i16x8_add(groups, wasm_v128_and(groups, wasm_i16x8_splat(0x3f80)));
  // A byte continues if any byte above it in its lane is not zero.
  v128_t above = wasm_u32x4_shr(groups, 8);
  above = wasm_v128_or(above, wasm_u32x4_shr(above, 8));
  above = wasm_v128_or(above, wasm_u32x4_shr(above, 8));
  const v128_t continues =
      wasm_v128_and(wasm_i8x16_add(above, wasm_i8x16_splat(0x7f)), wasm_i8x16_splat(INT8_MIN));
  const v128_t bytes = wasm_v128_or(groups, continues);
  const uint32_t kept = wasm_i8x16_bitmask(continues) << 1 | 0x1111;
  const auto pack = [&to](v128_t half, uint32_t mask) {
    wasm_v128_store64_lane(
        to, wasm_i8x16_swizzle(half, wasm_v128_load64_zero(kBitPlaces[mask].data())), 0);
    to += std::popcount(mask);
  };
  pack(bytes, kept & 0xff);
  pack(wasm_i64x2_shuffle(bytes, bytes, 1, 1), kept >> 8);
  return to;
}

// Sixteen values of any type of up to 32 bits, widened to 32.
struct Sixteen {
  v128_t a, b, c, d;

  bool FitIn(uint32_t bits) const {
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
  const v128_t mask = wasm_i32x4_splat(type == ArrayType::kUint16 ? 0xffff : -1);
  return {wasm_v128_and(wasm_i32x4_extend_low_i16x8(low), mask),
          wasm_v128_and(wasm_i32x4_extend_high_i16x8(low), mask),
          wasm_v128_and(wasm_i32x4_extend_low_i16x8(high), mask),
          wasm_v128_and(wasm_i32x4_extend_high_i16x8(high), mask)};
}

// How many of the values go through vectors.
size_t InVectors(ArrayType type, size_t count) {
  return type >= ArrayType::kUint64 ? 0 : count / 16 * 16;
}

// For each value, the bytes that it takes after its first. A set top bit adds `sign_extension`.
[[gnu::always_inline]] inline v128_t ExtraBytes(v128_t four, v128_t sign_extension) {
  const v128_t halved = wasm_u32x4_shr(four, 1);  // Comparisons are signed.
  const auto needs_more_than = [halved](int bytes) {
    return wasm_i32x4_gt(halved, wasm_i32x4_splat((1 << (7 * bytes - 1)) - 1));
  };
  return wasm_i32x4_sub(wasm_v128_and(wasm_i32x4_shr(four, 31), sign_extension),
                        wasm_i32x4_add(wasm_i32x4_add(needs_more_than(1), needs_more_than(2)),
                                       wasm_i32x4_add(needs_more_than(3), needs_more_than(4))));
}

constexpr size_t kBlock = 256;

}  // namespace

[[gnu::noinline]] size_t VarintsSize(ArrayType type, const uint8_t* values, size_t count) {
  const size_t vectored = InVectors(type, count);
  const v128_t sign_extension = wasm_i32x4_splat(type == ArrayType::kUint32 ? 0 : 5);
  v128_t extra = wasm_i32x4_splat(0);
  for (size_t i = 0; i < vectored; i += 16) {
    const Sixteen next = LoadSixteen(type, values, i);
    if (next.FitIn(7)) continue;
    extra = wasm_i32x4_add(extra, ExtraBytes(next.a, sign_extension));
    extra = wasm_i32x4_add(extra, ExtraBytes(next.b, sign_extension));
    extra = wasm_i32x4_add(extra, ExtraBytes(next.c, sign_extension));
    extra = wasm_i32x4_add(extra, ExtraBytes(next.d, sign_extension));
  }
  size_t size = vectored + wasm_i32x4_extract_lane(extra, 0) + wasm_i32x4_extract_lane(extra, 1) +
                wasm_i32x4_extract_lane(extra, 2) + wasm_i32x4_extract_lane(extra, 3);
  std::array<int64_t, kBlock> block;
  for (size_t at = vectored; at < count; at += kBlock) {
    const size_t n = std::min(kBlock, count - at);
    LoadIntegers(type, values + at * ArrayWidth(type), n, block.data());
    for (size_t i = 0; i < n; ++i) size += VarintSize(block[i]);
  }
  return size;
}

[[gnu::noinline]] size_t EncodeVarints(ArrayType type, const uint8_t* values, size_t count,
                                       uint8_t* out) {
  std::array<int64_t, kBlock> block;
  uint8_t* to = out;
  for (size_t at = 0; at < count;) {
    for (const size_t vectored = InVectors(type, count); at < vectored; at += 16) {
      const Sixteen next = LoadSixteen(type, values, at);
      if (next.FitIn(7)) {
        wasm_v128_store(to, wasm_u8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(next.a, next.b),
                                                    wasm_i16x8_narrow_i32x4(next.c, next.d)));
        to += 16;
      } else if (next.FitIn(28)) {
        to = EncodeFour(next.d, EncodeFour(next.c, EncodeFour(next.b, EncodeFour(next.a, to))));
      } else {
        break;
      }
    }
    // Where there is one long value there are usually more, so a whole block goes one at a time.
    const size_t n = std::min(kBlock, count - at);
    LoadIntegers(type, values + at * ArrayWidth(type), n, block.data());
    for (size_t i = 0; i < n; ++i) to = EncodeOne(block[i], to);
    at += n;
  }
  return static_cast<size_t>(to - out);
}

}  // namespace tensorproto
