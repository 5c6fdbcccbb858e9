// Finding one field after another makes each wait for the length of the last. But a tag has its top
// bit clear, like the last byte of a value, so in a run of such fields the bytes with a clear top
// bit are tags and ends in turn. A running parity tells them apart, 64 bytes at a time.
#include "core/kernels/varint_unpacked.h"

#include <bit>

#include "core/kernels/bit_places.h"
#include "core/kernels/simd.h"

namespace tensorproto {
namespace {

constexpr size_t kBlock = 64;

// A bit for each byte of a block.
struct Masks {
  uint64_t continues = 0;
  uint64_t equals_tag = 0;
};

[[gnu::always_inline]] inline Masks MasksOf(const uint8_t* block, uint8_t tag) {
  Masks masks;
#pragma unroll
  for (size_t at = 0; at < kBlock; at += 16) {
    const v128_t bytes = wasm_v128_load(block + at);
    masks.continues |= uint64_t{wasm_i8x16_bitmask(bytes)} << at;
    masks.equals_tag |= uint64_t{wasm_i8x16_bitmask(wasm_i8x16_eq(bytes, wasm_u8x16_splat(tag)))}
                        << at;
  }
  return masks;
}

// Sets each bit that has an odd number of set bits at or below it.
uint64_t RunningParity(uint64_t bits) {
#pragma unroll
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
}

// Ten continuation bits in a row make a varint too long.
bool HasOverlong(uint64_t continues) {
  const uint64_t two = continues & continues >> 1;
  const uint64_t four = two & two >> 2;
  return (four & four >> 4 & two >> 8) != 0;
}

uint8_t* CopyKept(const uint8_t* block, uint64_t kept, uint8_t* to) {
#pragma unroll
  for (size_t at = 0; at < kBlock; at += 8) {
    const auto mask = static_cast<uint8_t>(kept >> at);
    const v128_t places = wasm_v128_load64_zero(kBitPlaces[mask].data());
    wasm_v128_store64_lane(to, wasm_i8x16_swizzle(wasm_v128_load64_zero(block + at), places), 0);
    to += std::popcount(mask);
  }
  return to;
}

}  // namespace

[[gnu::noinline]] UnpackedRun TakeUnpacked(std::span<const uint8_t> fields, uint8_t tag,
                                           uint8_t* out) {
  UnpackedRun run;
  // Each block starts at a tag. The field that its end cuts is left for the next one.
  while (run.size + kBlock <= fields.size()) {
    const uint8_t* block = &fields[run.size];
    const Masks masks = MasksOf(block, tag);
    const uint64_t stops = ~masks.continues;
    const uint64_t ends = stops & ~RunningParity(stops);
    const uint64_t starts = ends << 1 | 1;
    if ((starts & ~masks.equals_tag) != 0 || HasOverlong(masks.continues)) break;
    const int cut = std::countl_zero(ends);
    if (out != nullptr) out = CopyKept(block, ~starts & UINT64_MAX >> cut, out);
    run.size += kBlock - cut;
    run.values += std::popcount(ends);
  }
  return run;
}

}  // namespace tensorproto
