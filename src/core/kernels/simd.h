// The kernels are written in WebAssembly's intrinsics. Natively SIMDe supplies the same names, so
// that the fuzzers run the code that ships.
#pragma once

#ifdef __wasm__
#include <wasm_simd128.h>
#else
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/wasm/simd128.h>
#endif
