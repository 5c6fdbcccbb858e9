// Constant vectors for loops. An engine builds a literal one anew wherever it is used, in three
// instructions, whereas one that is loaded from memory before the loop stays in a register.
#pragma once

#include <cstdint>

#include "core/kernels/simd.h"

namespace tensorproto {

[[gnu::always_inline]] inline v128_t Lanes64(uint64_t value) {
  const volatile uint64_t opaque = value;
  return wasm_u64x2_splat(opaque);
}

[[gnu::always_inline]] inline v128_t Lanes32(int32_t value) {
  const volatile int32_t opaque = value;
  return wasm_i32x4_splat(opaque);
}

[[gnu::always_inline]] inline v128_t Lanes16(int16_t value) {
  const volatile int16_t opaque = value;
  return wasm_i16x8_splat(opaque);
}

}  // namespace tensorproto
