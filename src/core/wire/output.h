#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "core/base/host.h"
#include "core/base/status.h"
#include "core/wire/fields.h"
#include "core/wire/reader.h"
#include "core/wire/varint.h"

namespace tensorproto {

// Fills a host array of a known size from front to back. Small pieces gather in a window and
// large ones go from array to array. A failure shows only in Finish.
class Output {
 public:
  static constexpr size_t kWindow = 32768;

  // The array is a new one, unless `into` names one of that size.
  Output(ArrayType type, uint64_t size, Handle into = kNoHandle)
      : type_(type), size_(size), array_(into) {}
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  // Room for `size` bytes, at most kWindow, and for 32 more that may be scribbled on.
  [[gnu::always_inline]] uint8_t* Reserve(size_t size) {
    if (used_ + size > kWindow) [[unlikely]]
      Flush();
    return window_.data() + used_;
  }
  void Commit(size_t size) { used_ += size; }

  void Append(const uint8_t* bytes, size_t size);
  void Append(std::string_view bytes);
  void Append(Reader& reader, Range range);
  // For bytes from Reader::Peek, which may be read past their end.
  [[gnu::always_inline]] void AppendPeeked(const uint8_t* bytes, size_t size) {
    uint8_t* to = Reserve(size);
    // Fixed-size steps stay inline; a memcpy of unknown size leaves WebAssembly.
    for (size_t at = 0; at < size; at += 32) std::memcpy(to + at, bytes + at, 32);
    Commit(size);
  }
  // The first `size` bytes of a host array.
  void AppendArray(Handle array, uint64_t size);
  // `width` must be a power of two, at most 16.
  void Repeat(const uint8_t* element, size_t width, uint64_t count);

  void Varint(uint64_t value) { Commit(WriteVarint(value, Reserve(kMaxVarintBytes))); }
  void VarintField(uint32_t number, uint64_t value);
  void BytesField(uint32_t number, std::string_view payload);
  // The tag and length of a field whose payload follows.
  void BeginField(uint32_t number, uint64_t size);

  // Goes on at another place. Every byte must still be written, and the last one last.
  void Seek(uint64_t offset);

  // Once true, nothing more is kept, so long loops can stop.
  bool failed() const { return failed_; }

  Status Finish(Handle* array);

 private:
  // Makes sure that the array exists and has room for `size` more bytes.
  bool Prepare(uint64_t size);
  void Flush();
  void TagAnd(uint32_t tag, uint64_t varint);

  ArrayType type_;
  uint64_t size_;
  Handle array_;
  uint64_t flushed_ = 0;
  size_t used_ = 0;
  bool zeroed_ = false;
  bool failed_ = false;
  alignas(16) std::array<uint8_t, kWindow + 32> window_;
};

Status OutOfMemory(uint64_t size);

}  // namespace tensorproto
