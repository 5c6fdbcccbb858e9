// A scalar decoder is slow because each value's length is a branch that cannot be predicted and
// decides where the next value starts. Here the two are separated. For each block of input, Index
// lists where the values start; a Gather then loads several values at once from those places and
// squeezes out their continuation bits. Neither has a branch that depends on a value's length.
#include "core/kernels/varint_decode.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "core/kernels/bit_places.h"
#include "core/kernels/simd.h"
#include "core/wire/varint.h"

namespace tensorproto {
namespace {

// Small enough for a block and its scratch arrays to stay in the first-level cache.
constexpr size_t kBlock = 2048;

struct Block {
  const uint8_t* bytes;
  size_t count;
  std::array<uint16_t, kBlock + kVarintSlack> starts;
};

// Lists the start of each value that ends within `size` bytes, and returns where the last ends.
size_t Index(Block& block, size_t size) {
  uint16_t* next = &block.starts[1];
  const uint8_t* bytes = block.bytes;
  const v128_t step = wasm_i16x8_splat(8);
  v128_t base = wasm_i16x8_splat(1);  // A value starts just after the one before ends.
  const auto append = [&](uint32_t ends) {
    wasm_v128_store(next, wasm_i16x8_add(wasm_u16x8_load8x8(kBitPlaces[ends].data()), base));
    next += std::popcount(ends);
    base = wasm_i16x8_add(base, step);
  };
  for (size_t at = 0; at < size; at += 16) {
    const uint32_t ends = wasm_i8x16_bitmask(wasm_v128_load(bytes + at)) ^ 0xffff;
    append(ends & 0xff);
    append(ends >> 8);
  }
  block.starts[0] = 0;
  block.count = static_cast<size_t>(next - &block.starts[1]);
  const size_t end = block.starts[block.count];
  // Lanes past the last value decode the first one again, which raises no false alarm.
  wasm_v128_store(&block.starts[block.count], wasm_i16x8_splat(0));
  return end;
}

// Joins the 7-bit groups of each 32-bit lane into a 28-bit number.
v128_t JoinGroups(v128_t bytes) {
  // The average of low + 256 * high and low is low + 128 * high.
  const v128_t both = wasm_v128_and(bytes, wasm_i16x8_splat(0x7f7f));
  const v128_t low = wasm_v128_and(bytes, wasm_i16x8_splat(0x007f));
  return wasm_i32x4_dot_i16x8(wasm_u16x8_avgr(both, low), wasm_i32x4_splat(0x40000001));
}

// The same for each 64-bit lane, into a 56-bit number.
v128_t JoinGroups64(v128_t bytes) {
  // The low half moves up to meet the high one, and then both move down.
  const v128_t halves = JoinGroups(bytes);
  return wasm_u64x2_shr(wasm_i32x4_shuffle(wasm_i64x2_shl(halves, 4), halves, 0, 5, 2, 7), 4);
}

// These clear the bytes after each lane's first value: adding 1 carries through the continuation
// bytes and stops in the last. The lane's top bit stays set only if the value does not end in it.
v128_t FirstValue32(v128_t bytes) {
  const v128_t filled = wasm_v128_or(bytes, wasm_i8x16_splat(0x7f));
  return wasm_v128_andnot(bytes, wasm_i32x4_add(filled, wasm_i32x4_splat(1)));
}
v128_t FirstValue64(v128_t bytes) {
  const v128_t filled = wasm_v128_or(bytes, wasm_i8x16_splat(0x7f));
  return wasm_v128_andnot(bytes, wasm_i64x2_add(filled, wasm_i64x2_splat(1)));
}

// Values of up to 4 bytes, to 32 bits. Stops at a longer one and returns how many are done.
size_t GatherShort(const Block& block, uint8_t* out) {
  const uint8_t* bytes = block.bytes;
  const size_t count = block.count;
  for (size_t i = 0; i < count; i += 4) {
    const uint16_t* starts = &block.starts[i];
    v128_t lanes = wasm_v128_load32_zero(bytes + starts[0]);
    lanes = wasm_v128_load32_lane(bytes + starts[1], lanes, 1);
    lanes = wasm_v128_load32_lane(bytes + starts[2], lanes, 2);
    lanes = wasm_v128_load32_lane(bytes + starts[3], lanes, 3);
    lanes = FirstValue32(lanes);
    if (wasm_i32x4_bitmask(lanes) != 0) return i;
    wasm_v128_store(out + 4 * i, JoinGroups(lanes));
  }
  return count;
}

// Values of up to 8 bytes, to 64 bits. Stops at a longer one and returns how many are done.
size_t GatherMedium(const Block& block, uint8_t* out) {
  const uint8_t* bytes = block.bytes;
  const size_t count = block.count;
  const uint16_t* starts = block.starts.data();
  const auto load = [&](size_t i) {
    const v128_t first = wasm_v128_load64_zero(bytes + starts[i]);
    return FirstValue64(wasm_v128_load64_lane(bytes + starts[i + 1], first, 1));
  };
  for (size_t i = 0; i < count; i += 8, starts += 8, out += 64) {
    const std::array lanes{load(0), load(2), load(4), load(6)};
    const v128_t any =
        wasm_v128_or(wasm_v128_or(lanes[0], lanes[1]), wasm_v128_or(lanes[2], lanes[3]));
    if (wasm_i64x2_bitmask(any) != 0) return i;
    wasm_v128_store(out, JoinGroups64(lanes[0]));
    wasm_v128_store(out + 16, JoinGroups64(lanes[1]));
    wasm_v128_store(out + 32, JoinGroups64(lanes[2]));
    wasm_v128_store(out + 48, JoinGroups64(lanes[3]));
  }
  return count;
}

// Values of any length, from number `first` on, to 64 bits.
void GatherLong(const Block& block, size_t first, uint8_t* out, DecodedVarints& result) {
  const uint8_t* bytes = block.bytes;
  const size_t count = block.count;
  v128_t tenth_bytes = wasm_i64x2_splat(0);
  for (size_t i = first; i < count; i += 2) {
    const v128_t a = wasm_v128_load(bytes + block.starts[i]);
    const v128_t b = wasm_v128_load(bytes + block.starts[i + 1]);
    const v128_t head = FirstValue64(wasm_i64x2_shuffle(a, b, 0, 2));
    const v128_t goes_on = wasm_i64x2_lt(head, wasm_i64x2_splat(0));
    const v128_t tail = FirstValue32(wasm_v128_and(wasm_i64x2_shuffle(a, b, 1, 3), goes_on));
    tenth_bytes = wasm_v128_or(tenth_bytes, tail);
    const v128_t top = wasm_v128_bitselect(tail, wasm_u64x2_shr(tail, 1), wasm_i64x2_splat(0x7f));
    wasm_v128_store(out + 8 * i, wasm_v128_or(JoinGroups64(head), wasm_i64x2_shl(top, 56)));
  }
  const int tenth =
      wasm_u8x16_extract_lane(tenth_bytes, 1) | wasm_u8x16_extract_lane(tenth_bytes, 9);
  result.overlong |= tenth >= 0x80;
  result.out_of_range |= tenth > 1;
}

// Keeps the low 32 bits of each 64-bit value. Returns whether that lost anything.
bool Halve(const uint8_t* longs, size_t first, size_t count, IntegerFormat format, uint8_t* words) {
  const v128_t may_be_negative = wasm_i32x4_splat(format.is_signed ? -1 : 0);
  const v128_t is_bool = wasm_i32x4_splat(format.bits == 1 ? -1 : 0);
  v128_t lost = wasm_i32x4_splat(0);
  for (size_t i = first; i < count; i += 4) {
    const v128_t a = wasm_v128_load(longs + 8 * i);
    const v128_t b = wasm_v128_load(longs + 8 * i + 16);
    const v128_t low = wasm_i32x4_shuffle(a, b, 0, 2, 4, 6);
    const v128_t high = wasm_i32x4_shuffle(a, b, 1, 3, 5, 7);
    // A negative int32 may be written sign-extended or not.
    const v128_t extended =
        wasm_v128_and(wasm_i32x4_shr(wasm_v128_and(low, high), 31), may_be_negative);
    lost = wasm_v128_or(lost, wasm_v128_xor(high, extended));
    wasm_v128_store(words + 4 * i, wasm_v128_or(low, wasm_v128_and(high, is_bool)));
  }
  return wasm_v128_any_true(lost);
}

// Narrows 32-bit values to one or two bytes. Returns whether any was out of range.
bool Narrow(const uint8_t* words, size_t count, IntegerFormat format, uint8_t* out) {
  // With the bias added, the range starts at 0, so one mask checks and wraps signed values too.
  const int bias = format.is_signed ? 1 << (format.bits - 1) : 0;
  const v128_t bias32 = wasm_i32x4_splat(bias);
  const v128_t bias16 = wasm_i16x8_splat(static_cast<int16_t>(bias));
  const v128_t mask = wasm_i32x4_splat((1 << format.bits) - 1);
  const v128_t ceiling = wasm_i32x4_splat(format.bits == 1 ? 1 : -1);
  v128_t seen = wasm_i32x4_splat(0);
  const auto load = [&](size_t i) {
    const v128_t biased = wasm_i32x4_add(wasm_v128_load(words + 4 * i), bias32);
    seen = wasm_v128_or(seen, biased);
    return wasm_v128_and(wasm_u32x4_min(biased, ceiling), mask);
  };
  const auto load_shorts = [&](size_t i) {
    return wasm_i16x8_sub(wasm_u16x8_narrow_i32x4(load(i), load(i + 4)), bias16);
  };
  if (format.bits == 16) {
    for (size_t i = 0; i < count; i += 8) wasm_v128_store(out + 2 * i, load_shorts(i));
  } else {
    const v128_t low_bytes = wasm_i16x8_splat(0xff);
    for (size_t i = 0; i < count; i += 8) {
      const v128_t shorts = wasm_v128_and(load_shorts(i), low_bytes);
      wasm_v128_store64_lane(out + i, wasm_u8x16_narrow_i16x8(shorts, shorts), 0);
    }
  }
  return wasm_v128_any_true(wasm_v128_andnot(seen, mask));
}

// Copies whole vectors of one-byte values, as bools and small counts are, for as long as they
// last. Returns how many values that was.
size_t WidenBytes(const uint8_t* in, size_t size, IntegerFormat format, uint8_t* out) {
  const int value_bits = std::min(7, format.bits - (format.is_signed ? 1 : 0));
  const v128_t too_large = wasm_i8x16_splat(static_cast<int8_t>(-(1 << value_bits)));
  const size_t width = format.width();
  size_t at = 0;
  for (; at + 16 <= size; at += 16) {
    const v128_t bytes = wasm_v128_load(in + at);
    if (wasm_v128_any_true(wasm_v128_and(bytes, too_large))) break;
    uint8_t* to = out + at * width;
    if (width == 1) {
      wasm_v128_store(to, bytes);
      continue;
    }
    for (size_t half = 0; half < 16; half += 8, to += 8 * width) {
      const v128_t shorts = wasm_u16x8_load8x8(in + at + half);
      const v128_t front = wasm_u32x4_extend_low_u16x8(shorts);
      const v128_t back = wasm_u32x4_extend_high_u16x8(shorts);
      if (width == 2) {
        wasm_v128_store(to, shorts);
      } else if (width == 4) {
        wasm_v128_store(to, front);
        wasm_v128_store(to + 16, back);
      } else {
        wasm_v128_store(to, wasm_u64x2_extend_low_u32x4(front));
        wasm_v128_store(to + 16, wasm_u64x2_extend_high_u32x4(front));
        wasm_v128_store(to + 32, wasm_u64x2_extend_low_u32x4(back));
        wasm_v128_store(to + 48, wasm_u64x2_extend_high_u32x4(back));
      }
    }
  }
  return at;
}

// Writes the values that Index listed, each by the cheapest Gather that can take it.
void DecodeBlock(const Block& block, IntegerFormat format, uint8_t* out, DecodedVarints& result) {
  if (format.bits == 64) {
    GatherLong(block, GatherMedium(block, out), out, result);
    return;
  }
  alignas(16) std::array<uint8_t, 4 * (kBlock + kVarintSlack)> scratch;
  uint8_t* words = format.bits == 32 ? out : scratch.data();
  if (const size_t done = GatherShort(block, words); done < block.count) {
    alignas(16) std::array<uint8_t, 8 * (kBlock + kVarintSlack)> longs;
    GatherLong(block, done, longs.data(), result);
    std::memset(&longs[8 * block.count], 0, 32);
    result.out_of_range |= Halve(longs.data(), done, block.count, format, words);
  }
  if (format.bits < 32) {
    std::memset(&scratch[4 * block.count], 0, 32);
    result.out_of_range |= Narrow(words, block.count, format, out);
  }
}

}  // namespace

[[gnu::noinline]] DecodedVarints DecodeVarints(uint8_t* in, size_t size, IntegerFormat format,
                                               uint8_t* out) {
  // Continuation bytes past the end keep Index from finding values there.
  std::memset(in + size, 0x80, 32);
  DecodedVarints result;
  Block block;
  const size_t width = format.width();
  do {
    const size_t widened = WidenBytes(in + result.consumed, size - result.consumed, format,
                                      out + result.count * width);
    result.consumed += widened;
    result.count += widened;
    block.bytes = in + result.consumed;
    result.consumed += Index(block, std::min(kBlock, size - result.consumed));
    DecodeBlock(block, format, out + result.count * width, result);
    result.count += block.count;
  } while (block.count != 0);
  result.overlong |= size - result.consumed >= kMaxVarintBytes;
  return result;
}

}  // namespace tensorproto
