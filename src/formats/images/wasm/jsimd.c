// libjpeg-turbo has no kernels for WebAssembly, but Emscripten translates those for Arm's Neon.
// This file hands it the one that translates well, and declines those that this folder has no file
// for.
#include "jinclude.h"
// These need what jinclude.h has brought in.
#include "jdct.h"
#include "jsimd.h"
#include "simd/jsimd.h"

int jsimd_can_h2v2_fancy_upsample(void) { return 1; }
void jsimd_h2v2_fancy_upsample(j_decompress_ptr jpeg, jpeg_component_info* component,
                               JSAMPARRAY from, JSAMPARRAY* to) {
  jsimd_h2v2_fancy_upsample_neon(jpeg->max_v_samp_factor, component->downsampled_width, from, to);
}

// With these answers the kernels that go with them are never called, and the linker drops the
// calls.
int jsimd_can_h2v1_fancy_upsample(void) { return 0; }
int jsimd_can_h2v1_upsample(void) { return 0; }
int jsimd_can_h2v2_upsample(void) { return 0; }
int jsimd_can_ycc_rgb565(void) { return 0; }
