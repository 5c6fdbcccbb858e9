// libjpeg's accurate inverse DCT, in WebAssembly's own SIMD. libjpeg-turbo's Neon kernel multiplies
// and widens lane by lane, which takes several instructions here. WebAssembly has a dot product of
// pairs instead, so each output is written as a plain sum of inputs times weights. The weights are
// sums of jidctint.c's constants, and so the pixels are exactly the same.
#include <wasm_simd128.h>

#include "jinclude.h"
// These need what jinclude.h has brought in.
#include "jdct.h"
#include "jsimddct.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define PAIR(a, b) {a, b, a, b, a, b, a, b}

// The weights have 13 binary places. The first pass keeps two of those, and the second none, and
// also divides by eight.
enum { kFirstShift = 13 - 2, kSecondShift = 13 + 2 + 3 };

// Each weight is for a pair of inputs. They are `used` so that they stay in memory: an engine
// builds a constant vector anew wherever it is needed, which takes longer than a load.
__attribute__((used, aligned(16))) static int16_t even_weights[4][8] = {
    PAIR(8192, 8192), PAIR(8192, -8192),   // Inputs 0 and 4
    PAIR(10703, 4433), PAIR(4433, -10704)  // Inputs 2 and 6
};
// For outputs 0 to 3, the weights of inputs 1 and 3, and of inputs 5 and 7.
__attribute__((used, aligned(16))) static int16_t odd_weights[4][2][8] = {
    {PAIR(11363, 9633), PAIR(6437, 2260)},
    {PAIR(9633, -2259), PAIR(-11362, -6436)},
    {PAIR(6437, -11362), PAIR(2261, 9633)},
    {PAIR(2260, -6436), PAIR(9633, -11363)}};

ALWAYS_INLINE v128_t Weigh(v128_t pairs, const int16_t* weights) {
  return wasm_i32x4_dot_i16x8(pairs, wasm_v128_load(weights));
}

// Interleaves the first four lanes of two vectors, or with `half` 1 the last four.
ALWAYS_INLINE v128_t Zip(v128_t a, v128_t b, int half) {
  return half == 0 ? wasm_i16x8_shuffle(a, b, 0, 8, 1, 9, 2, 10, 3, 11)
                   : wasm_i16x8_shuffle(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
}

// Transforms four of the eight columns of `in`, to 32 bits.
ALWAYS_INLINE void TransformHalf(const v128_t* in, int half, int shift, v128_t* out) {
  const v128_t rounding = wasm_i32x4_splat(1 << (shift - 1));
  const v128_t in04 = Zip(in[0], in[4], half);
  const v128_t in26 = Zip(in[2], in[6], half);
  const v128_t in13 = Zip(in[1], in[3], half);
  const v128_t in57 = Zip(in[5], in[7], half);
  v128_t even[4];
  for (int i = 0; i < 2; ++i) {
    const v128_t outer = wasm_i32x4_add(Weigh(in04, even_weights[i]), rounding);
    const v128_t inner = Weigh(in26, even_weights[2 + i]);
    even[i] = wasm_i32x4_add(outer, inner);
    even[3 - i] = wasm_i32x4_sub(outer, inner);
  }
  for (int i = 0; i < 4; ++i) {
    const v128_t odd =
        wasm_i32x4_add(Weigh(in13, odd_weights[i][0]), Weigh(in57, odd_weights[i][1]));
    out[i] = wasm_i32x4_shr(wasm_i32x4_add(even[i], odd), shift);
    out[7 - i] = wasm_i32x4_shr(wasm_i32x4_sub(even[i], odd), shift);
  }
}

// Transforms the columns of a block, and transposes it for the next pass.
ALWAYS_INLINE void Pass(v128_t* rows, int shift) {
  v128_t left[DCTSIZE];
  v128_t right[DCTSIZE];
  TransformHalf(rows, 0, shift, left);
  TransformHalf(rows, 1, shift, right);
  for (int i = 0; i < DCTSIZE; ++i) rows[i] = wasm_i16x8_narrow_i32x4(left[i], right[i]);
  // Three perfect shuffles of the rows make a transposition.
  for (int round = 0; round < 3; ++round) {
    v128_t zipped[DCTSIZE];
    for (int i = 0; i < DCTSIZE; ++i) zipped[i] = Zip(rows[i / 2], rows[i / 2 + 4], i % 2);
    for (int i = 0; i < DCTSIZE; ++i) rows[i] = zipped[i];
  }
}

int jsimd_can_idct_islow(void) { return 1; }

void jsimd_idct_islow(j_decompress_ptr jpeg, jpeg_component_info* component, JCOEFPTR block,
                      JSAMPARRAY output, JDIMENSION column) {
  const ISLOW_MULT_TYPE* steps = component->dct_table;
  v128_t rows[DCTSIZE];
  for (int i = 0; i < DCTSIZE; ++i) {
    rows[i] =
        wasm_i16x8_mul(wasm_v128_load(block + DCTSIZE * i), wasm_v128_load(steps + DCTSIZE * i));
  }
  Pass(rows, kFirstShift);
  Pass(rows, kSecondShift);
  for (int i = 0; i < DCTSIZE; i += 2) {
    // Samples are stored around 0. Flipping the top bit moves them from -128...127 to 0...255.
    const v128_t samples =
        wasm_v128_xor(wasm_i8x16_narrow_i16x8(rows[i], rows[i + 1]), wasm_u8x16_splat(0x80));
    wasm_v128_store64_lane(output[i] + column, samples, 0);
    wasm_v128_store64_lane(output[i + 1] + column, samples, 1);
  }
}
