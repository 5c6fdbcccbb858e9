// Turns YCbCr into RGB with the results of libjpeg's jdcolor.c. Its Neon kernel relies on a store
// that interleaves three vectors, which WebAssembly lacks.
#include <wasm_simd128.h>

#include "jinclude.h"
// This needs what jinclude.h has brought in.
#include "jsimd.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { kPixels = 8, kBytes = 3 * kPixels };

// jdcolor.c adds 1.402 Cr to red and 1.772 Cb to blue, and takes 0.34414 Cb + 0.71414 Cr from
// green. A weight here must be below a half in 16 binary places, or below 1 in 15, so whole
// multiples are added apart.
ALWAYS_INLINE void ConvertEight(const JSAMPLE* lumas, const JSAMPLE* blues, const JSAMPLE* reds,
                                JSAMPLE* to) {
  const v128_t centre = wasm_i16x8_splat(CENTERJSAMPLE);
  const v128_t y = wasm_u16x8_load8x8(lumas);
  const v128_t cb = wasm_i16x8_sub(wasm_u16x8_load8x8(blues), centre);
  const v128_t cr = wasm_i16x8_sub(wasm_u16x8_load8x8(reds), centre);
  const v128_t red =
      wasm_i16x8_add(y, wasm_i16x8_q15mulr_sat(wasm_i16x8_add(cr, cr), wasm_i16x8_splat(22971)));
  const v128_t blue =
      wasm_i16x8_add(y, wasm_i16x8_q15mulr_sat(wasm_i16x8_add(cb, cb), wasm_i16x8_splat(29033)));

  const v128_t weights =
      wasm_i16x8_make(-22554, 18734, -22554, 18734, -22554, 18734, -22554, 18734);
  const v128_t half = wasm_i32x4_splat(1 << 15);
  const v128_t front =
      wasm_i32x4_dot_i16x8(wasm_i16x8_shuffle(cb, cr, 0, 8, 1, 9, 2, 10, 3, 11), weights);
  const v128_t back =
      wasm_i32x4_dot_i16x8(wasm_i16x8_shuffle(cb, cr, 4, 12, 5, 13, 6, 14, 7, 15), weights);
  const v128_t green =
      wasm_i16x8_add(wasm_i16x8_sub(y, cr),
                     wasm_i16x8_narrow_i32x4(wasm_i32x4_shr(wasm_i32x4_add(front, half), 16),
                                             wasm_i32x4_shr(wasm_i32x4_add(back, half), 16)));

  // An index of -1 gives a zero, so two lookups can be joined by "or".
  const v128_t red_green = wasm_u8x16_narrow_i16x8(red, green);
  const v128_t blues_twice = wasm_u8x16_narrow_i16x8(blue, blue);
  wasm_v128_store(
      to,
      wasm_v128_or(wasm_i8x16_swizzle(red_green, wasm_i8x16_make(0, 8, -1, 1, 9, -1, 2, 10, -1, 3,
                                                                 11, -1, 4, 12, -1, 5)),
                   wasm_i8x16_swizzle(blues_twice, wasm_i8x16_make(-1, -1, 0, -1, -1, 1, -1, -1, 2,
                                                                   -1, -1, 3, -1, -1, 4, -1))));
  wasm_v128_store64_lane(
      to + 16,
      wasm_v128_or(wasm_i8x16_swizzle(red_green, wasm_i8x16_make(13, -1, 6, 14, -1, 7, 15, -1, 13,
                                                                 -1, 6, 14, -1, 7, 15, -1)),
                   wasm_i8x16_swizzle(blues_twice, wasm_i8x16_make(-1, 5, -1, -1, 6, -1, -1, 7, -1,
                                                                   5, -1, -1, 6, -1, -1, 7))),
      0);
}

// src/formats/images/jpeg.cc asks for no other order of channels than RGB.
int jsimd_can_ycc_rgb(void) { return 1; }

void jsimd_ycc_rgb_convert(j_decompress_ptr jpeg, JSAMPIMAGE from, JDIMENSION row, JSAMPARRAY to,
                           int rows) {
  const size_t width = jpeg->output_width;
  for (; rows > 0; --rows, ++row, ++to) {
    const JSAMPLE* y = from[0][row];
    const JSAMPLE* cb = from[1][row];
    const JSAMPLE* cr = from[2][row];
    JSAMPLE* out = *to;
    size_t x = 0;
    for (; x + kPixels <= width; x += kPixels, out += kBytes)
      ConvertEight(y + x, cb + x, cr + x, out);
    if (x == width) continue;
    // The library pads the rows that it reads from, but the picture's own rows have no room to
    // spare.
    JSAMPLE last[kBytes];
    ConvertEight(y + x, cb + x, cr + x, last);
    memcpy(out, last, 3 * (width - x));
  }
}
