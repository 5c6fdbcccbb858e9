#include "core/kernels/same_bytes.h"

#include <cstring>

#include "core/kernels/simd.h"

namespace tensorproto {

[[gnu::noinline]] bool AreSame(const uint8_t* a, const uint8_t* b, size_t size) {
  const auto differences = [=](size_t at) {
    return wasm_v128_xor(wasm_v128_load(a + at), wasm_v128_load(b + at));
  };
  v128_t seen = wasm_i32x4_splat(0);
  size_t at = 0;
  for (; at + 64 <= size; at += 64) {
    const v128_t front = wasm_v128_or(differences(at), differences(at + 16));
    const v128_t back = wasm_v128_or(differences(at + 32), differences(at + 48));
    seen = wasm_v128_or(seen, wasm_v128_or(front, back));
  }
  return !wasm_v128_any_true(seen) && std::memcmp(a + at, b + at, size - at) == 0;
}

}  // namespace tensorproto
