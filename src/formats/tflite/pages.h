// FlatBuffers reads only what lies whole in the heap, and nearly all of a model is its weights. So
// a model is loaded by pages, leaving out those that hold nothing but the bytes of a buffer.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/wire/reader.h"

namespace tensorproto::lite {

// The start of a file, of which only some pages have been filled.
struct PagedFile {
  Reader& bytes;
  uint64_t page_size;
  std::vector<uint8_t> is_loaded;  // For each page.
};

struct Wants {
  std::vector<uint64_t> pages;  // None once the model can be listed.
  uint64_t size = 0;            // Of the FlatBuffer, without the buffers that follow it.
};

// Nothing has been verified yet, so any fault is left for the verifier to find.
Wants FindWantedPages(const PagedFile& file);

// The FlatBuffer in the heap. The pages that were left out take no real memory.
class Image {
 public:
  Image(const PagedFile& file, uint64_t size);

  std::span<const uint8_t> bytes() const { return {bytes_.get(), size_}; }

 private:
  struct Free {
    void operator()(uint8_t* bytes) const { ::operator delete(bytes); }
  };

  size_t size_;
  std::unique_ptr<uint8_t, Free> bytes_;
};

}  // namespace tensorproto::lite
