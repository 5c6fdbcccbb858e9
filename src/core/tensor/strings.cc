#include "core/tensor/strings.h"

#include <algorithm>
#include <cstring>

#include "core/kernels/same_bytes.h"

namespace tensorproto {

std::span<const uint32_t> StringSizeStream::Peek() {
  if (ahead_.empty() && fetched_ < count_) {
    ahead_ = {batch_.data(), static_cast<size_t>(std::min<uint64_t>(kBatch, count_ - fetched_))};
    host::StringSizes(strings_, fetched_, ahead_.size(), batch_.data());
    fetched_ += ahead_.size();
  }
  return ahead_;
}

uint32_t StringSize(Handle strings, uint64_t index) {
  uint32_t size = 0;
  host::StringSizes(strings, index, 1, &size);
  return size;
}

bool SameString(Handle a, uint64_t a_index, Handle b, uint64_t b_index) {
  const uint32_t size = StringSize(a, a_index);
  if (size != StringSize(b, b_index)) return false;
  constexpr size_t kShort = 1024;
  if (size > kShort) return SameBytes(host::StringAt(a, a_index), host::StringAt(b, b_index), size);
  std::array<uint8_t, kShort> left;
  std::array<uint8_t, kShort> right;
  const uint32_t offset = 0;
  host::ReadStrings(a, a_index, 1, &offset, left.data());
  host::ReadStrings(b, b_index, 1, &offset, right.data());
  return std::memcmp(left.data(), right.data(), size) == 0;
}

[[gnu::noinline]] bool SameBytes(Handle a, Handle b, uint64_t size) {
  constexpr size_t kWindow = 16384;
  alignas(16) std::array<uint8_t, kWindow> left;
  alignas(16) std::array<uint8_t, kWindow> right;
  for (uint64_t at = 0; at < size; at += kWindow) {
    const auto step = static_cast<size_t>(std::min<uint64_t>(kWindow, size - at));
    host::Read(a, {at, step}, left.data());
    host::Read(b, {at, step}, right.data());
    if (!AreSame(left.data(), right.data(), step)) return false;
  }
  return true;
}

}  // namespace tensorproto
