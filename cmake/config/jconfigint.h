// libjpeg-turbo's internal settings, which its own build would write.
#pragma once

#define INLINE inline __attribute__((always_inline))
#define FALLTHROUGH __attribute__((fallthrough));
#define SIZEOF_SIZE_T __SIZEOF_SIZE_T__

// Its sources include this file first, so here its fixed list of abilities can be cut. Those that
// src/formats/images/jpeg.cc never asks for would only swell the module.
#include <stdio.h>

#define JPEG_INTERNALS
#include "jpeglib.h"
#undef DCT_FLOAT_SUPPORTED
#undef DCT_IFAST_SUPPORTED
#undef IDCT_SCALING_SUPPORTED
#undef QUANT_1PASS_SUPPORTED
#undef QUANT_2PASS_SUPPORTED
#undef UPSAMPLE_MERGING_SUPPORTED

// Only its own handler of errors prints, and we replace that.
#define fprintf(...) 0

// The Huffman decoders refill a buffer of 64 bits a third as often as one of 32. WebAssembly has
// such integers beside its 32-bit pointers, which the library knows only as the x32 form of x86-64.
#ifdef WIDE_BIT_BUFFER
#define __x86_64__ 1
#endif
