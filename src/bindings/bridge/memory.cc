// A module's heap: how it grows, what happens when it cannot, and a short way for small blocks.
#include <malloc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <new>

#include "bindings/bridge/import.h"

TP_FROM_HOST("outOfMemory") void js_out_of_memory();

// Without exceptions, the C++ library aborts where it cannot allocate.
extern "C" void abort() {
  js_out_of_memory();
  __builtin_unreachable();
}

// Each growth is slow, so a fifth more is taken if it can be had.
extern "C" void emscripten_notify_memory_growth(size_t /*index*/) {
  __builtin_wasm_memory_grow(0, __builtin_wasm_memory_size(0) / 5);
}

namespace {

// A small call makes a few shapes and names, and malloc's search for each would be a tenth of its
// time. So some small blocks that were deleted wait to be used again, sorted by their sizes.
struct SpareBlocks {
  size_t count;
  std::array<void*, 63> blocks;
};
constexpr size_t kSizeStep = 16;
// The blocks at index i have at least i times kSizeStep bytes.
std::array<SpareBlocks, 9> spares;

}  // namespace

[[gnu::noinline]] void* operator new(size_t size) {
  if (size <= (spares.size() - 1) * kSizeStep) {
    const size_t index = (std::max<size_t>(size, 1) + kSizeStep - 1) / kSizeStep;
    if (spares[index].count != 0) return spares[index].blocks[--spares[index].count];
    size = index * kSizeStep;
  }
  void* block = std::malloc(size);
  if (block == nullptr) abort();
  return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  const size_t index = malloc_usable_size(block) / kSizeStep;
  if (index == 0 || index >= spares.size() || spares[index].count == spares[index].blocks.size()) {
    std::free(block);
  } else {
    spares[index].blocks[spares[index].count++] = block;
  }
}

void operator delete(void* block, size_t /*size*/) noexcept { operator delete(block); }
