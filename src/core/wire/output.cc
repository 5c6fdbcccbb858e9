#include "core/wire/output.h"

#include <algorithm>
#include <cstring>

namespace tensorproto {
namespace {

// From this size on, a call to the host costs less than a pass through the window.
constexpr size_t kDirectBytes = 2048;

}  // namespace

bool Output::Prepare(uint64_t size) {
  if (array_ == kNoHandle && !failed_) array_ = host::Allocate(type_, size_, zeroed_);
  failed_ = failed_ || array_ == kNoHandle || size > size_ - flushed_;
  return !failed_;
}

[[gnu::noinline]] void Output::Flush() {
  if (used_ != 0 && Prepare(used_)) {
    host::Write(window_.data(), array_, {flushed_, used_});
    flushed_ += used_;
  }
  used_ = 0;
}

void Output::Append(const uint8_t* bytes, size_t size) {
  if (size < kDirectBytes) {
    std::memcpy(Reserve(size), bytes, size);
    Commit(size);
    return;
  }
  Flush();
  if (!Prepare(size)) return;
  host::Write(bytes, array_, {flushed_, size});
  flushed_ += size;
}

void Output::Append(std::string_view bytes) {
  if (!bytes.empty()) Append(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}

void Output::Append(Reader& reader, Range range) {
  // A whole array is copied in one call to the host, as loading it into the window would be.
  const bool is_whole = range.size == reader.size() && size_ > kDirectBytes;
  if (range.size == 0) return;
  if (range.size < kDirectBytes && !(is_whole && used_ == 0)) {
    AppendPeeked(reader.Peek(range.offset, range.size), range.size);
    return;
  }
  if (range.size == size_ && array_ == kNoHandle && used_ == 0) {
    array_ = host::Clone(type_, reader.array(), range);
    failed_ = array_ == kNoHandle;
    flushed_ = size_;
    return;
  }
  Flush();
  if (!Prepare(range.size)) return;
  host::Copy(reader.array(), range, array_, flushed_);
  flushed_ += range.size;
}

[[gnu::noinline]] void Output::AppendArray(Handle array, uint64_t size) {
  Reader reader(array, size);
  Append(reader, {0, size});
}

void Output::Repeat(const uint8_t* element, size_t width, uint64_t count) {
  std::array<uint8_t, 16> pattern;
  for (size_t i = 0; i < pattern.size(); ++i) pattern[i] = element[i & (width - 1)];
  uint64_t left = count * width;
  // Zeroed pages cost nothing until they are touched.
  if (left > kWindow && array_ == kNoHandle && pattern == decltype(pattern){}) {
    zeroed_ = true;
    Flush();
    if (Prepare(left)) flushed_ += left;
    return;
  }
  const auto step = static_cast<size_t>(std::min<uint64_t>(left, kWindow));
  uint8_t* to = Reserve(step);
  for (size_t at = 0; at < step; at += pattern.size()) std::memcpy(to + at, pattern.data(), 16);
  // A whole window holds the pattern from its start, so it can be written again and again.
  for (; left > kWindow && !failed_; left -= kWindow) {
    Commit(kWindow);
    Flush();
  }
  if (!failed_) Commit(left);
}

void Output::Seek(uint64_t offset) {
  if (offset == flushed_ + used_) return;
  Flush();
  flushed_ = offset;
}

[[gnu::noinline]] void Output::TagAnd(uint32_t tag, uint64_t varint) {
  uint8_t* to = Reserve(2 * kMaxVarintBytes);
  const size_t size = WriteVarint(tag, to);
  Commit(size + WriteVarint(varint, to + size));
}

void Output::VarintField(uint32_t number, uint64_t value) { TagAnd(number << 3, value); }

void Output::BytesField(uint32_t number, std::string_view payload) {
  BeginField(number, payload.size());
  Append(payload);
}

void Output::BeginField(uint32_t number, uint64_t size) {
  TagAnd(number << 3 | static_cast<uint32_t>(WireType::kDelimited), size);
}

Status Output::Finish(Handle* array) {
  if (array_ == kNoHandle && used_ == size_ && !failed_) {
    array_ = host::Adopt(type_, window_.data(), used_);
    flushed_ = size_;
    failed_ = array_ == kNoHandle;
  } else {
    Flush();
  }
  if (failed_ && array_ == kNoHandle) return OutOfMemory(size_);
  // Only another thread, writing to a shared buffer, can make two passes disagree.
  if (failed_ || flushed_ != size_) {
    return Fail(Code::kInvalidArgument, "the input changed while it was being read");
  }
  *array = array_;
  return {};
}

Status OutOfMemory(uint64_t size) {
  return Fail(Code::kOutOfMemory, "there is not enough memory for an array of {} bytes", {size});
}

}  // namespace tensorproto
