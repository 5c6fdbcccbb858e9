#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

#include "core/base/host.h"
#include "core/base/status.h"
#include "core/wire/output.h"

namespace tensorproto::example {

// The bytes of a host array whose size is not known until it is complete. Small pieces gather in
// the heap, and large ones stay in the host's arrays until Finish copies them into place.
class Pile {
 public:
  // The first block has room for `expected` bytes, within reason.
  explicit Pile(uint64_t expected = 0);

  // Room for `size` bytes, and for 32 more that may be scribbled on.
  [[gnu::always_inline]] uint8_t* Reserve(size_t size) {
    if (size > static_cast<size_t>(end_ - next_) || next_ == nullptr) [[unlikely]]
      Grow(size);
    return next_;
  }
  void Commit(size_t size) { next_ += size; }

  // `bytes` may be read up to 16 past their end.
  [[gnu::always_inline]] void Add(const uint8_t* bytes, size_t size) {
    uint8_t* to = Reserve(size);
    // Fixed-size steps stay inline; a memcpy of unknown size leaves WebAssembly.
    for (size_t at = 0; at < size; at += 16) std::memcpy(to + at, bytes + at, 16);
    Commit(size);
  }
  void Add(Handle array, Range range);

  uint64_t size() const { return closed_ + static_cast<size_t>(next_ - open_); }

  Status Finish(ArrayType type, Handle* array);
  // In place of Finish, moves the next `size` bytes to `out`. They must be there.
  Status MoveTo(Output& out, uint64_t size);

 private:
  // Bytes in the heap or, if `bytes` is null, in `array`.
  struct Segment {
    const uint8_t* bytes;
    Handle array;
    Range range;
  };

  void Close();
  void Grow(size_t size);

  uint8_t* open_ = nullptr;  // The start of the bytes that are in no segment yet.
  uint8_t* next_ = nullptr;
  uint8_t* end_ = nullptr;
  uint64_t closed_ = 0;
  size_t block_size_;
  size_t heap_bytes_ = 0;
  std::vector<Segment> segments_;
  size_t moved_segments_ = 0;
  std::vector<std::unique_ptr<uint8_t[]>> blocks_;  // NOLINT(*-avoid-c-arrays): not zeroed.
};

}  // namespace tensorproto::example
