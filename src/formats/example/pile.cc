#include "formats/example/pile.h"

#include <algorithm>

namespace tensorproto::example {
namespace {

constexpr size_t kMinBlock = 256;
constexpr size_t kMaxBlock = 1 << 18;
constexpr size_t kSpare = 32;
// Past this, what has gathered moves to the host, since the heap never shrinks.
constexpr size_t kMaxHeapBytes = 6 << 20;

}  // namespace

Pile::Pile(uint64_t expected) : block_size_(std::clamp<uint64_t>(expected, kMinBlock, kMaxBlock)) {}

void Pile::Close() {
  const auto size = static_cast<size_t>(next_ - open_);
  if (size != 0) segments_.push_back({open_, kNoHandle, {0, size}});
  closed_ += size;
  open_ = next_;
}

[[gnu::noinline]] void Pile::Grow(size_t size) {
  Close();
  if (heap_bytes_ > kMaxHeapBytes) {
    for (Segment& segment : segments_) {
      if (segment.bytes == nullptr) continue;
      segment.array = host::Adopt(ArrayType::kUint8, segment.bytes, segment.range.size);
      segment.bytes = nullptr;
    }
    blocks_.clear();
    heap_bytes_ = 0;
  }
  size = std::max(size, block_size_);
  block_size_ = std::min(4 * block_size_, kMaxBlock);
  heap_bytes_ += size;
  open_ = next_ = blocks_.emplace_back(new uint8_t[size + kSpare]).get();
  end_ = next_ + size;
}

void Pile::Add(Handle array, Range range) {
  Close();
  if (range.size != 0) segments_.push_back({nullptr, array, range});
  closed_ += range.size;
}

Status Pile::MoveTo(Output& out, uint64_t size) {
  Close();
  while (size != 0) {
    auto& [bytes, source, range] = segments_[moved_segments_];
    const Range part{range.offset, std::min({size, range.size, uint64_t{Output::kWindow}})};
    if (bytes != nullptr) {
      out.AppendPeeked(bytes + part.offset, part.size);
    } else if (source == kNoHandle) {
      return OutOfMemory(closed_);
    } else {
      Reader reader(source, part.end());
      out.Append(reader, part);
    }
    size -= part.size;
    range = {part.end(), range.size - part.size};
    if (range.size == 0) ++moved_segments_;
  }
  return {};
}

Status Pile::Finish(ArrayType type, Handle* array) {
  Close();
  if (segments_.size() == 1 && segments_[0].bytes != nullptr) {
    *array = host::Adopt(type, segments_[0].bytes, closed_);
    return *array == kNoHandle ? OutOfMemory(closed_) : Status();
  }
  *array = host::Allocate(type, closed_, false);
  if (*array == kNoHandle) return OutOfMemory(closed_);
  uint64_t at = 0;
  for (const auto& [bytes, source, range] : segments_) {
    if (bytes != nullptr) {
      host::Write(bytes, *array, {at, range.size});
    } else if (source == kNoHandle) {
      return OutOfMemory(closed_);
    } else {
      host::Copy(source, range, *array, at);
    }
    at += range.size;
  }
  return {};
}

}  // namespace tensorproto::example
