// A module's heap: how it grows, what happens when it cannot, and a short way for small blocks.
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
// time. So a small block that is deleted waits in a list, one for each size, to be used again.
struct SpareBlock {
  SpareBlock* next;
};
constexpr size_t kSizeStep = 16;
std::array<SpareBlock*, 8> spare_blocks;

// A size of 0 wraps around, and so counts as large.
size_t ListOf(size_t size) { return (size - 1) / kSizeStep; }

}  // namespace

[[gnu::noinline]] void* operator new(size_t size) {
  if (const size_t list = ListOf(size); list < spare_blocks.size()) {
    if (SpareBlock* spare = spare_blocks[list]) {
      spare_blocks[list] = spare->next;
      return spare;
    }
    size = (list + 1) * kSizeStep;
  }
  void* block = std::malloc(size);
  if (block == nullptr) abort();
  return block;
}

void operator delete(void* block) noexcept { std::free(block); }

[[gnu::noinline]] void operator delete(void* block, size_t size) noexcept {
  const size_t list = ListOf(size);
  if (list >= spare_blocks.size() || block == nullptr) {
    std::free(block);
  } else {
    spare_blocks[list] = new (block) SpareBlock{spare_blocks[list]};
  }
}
