// Brings many small messages of a host array into the heap at once, for parsers that go by pointer.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <span>

#include "core/base/host.h"
#include "core/wire/fields.h"

namespace tensorproto {

// A range in an array of less than 4 GiB. The host passes lists of them as a Uint32Array.
struct ShortRange {
  uint32_t offset = 0;
  uint32_t size = 0;

  uint32_t end() const { return offset + size; }
};

class RecordWindow {
 public:
  static constexpr uint32_t kMaxRecord = 1 << 16;
  // This many bytes after a record may be read, and written if they are put back.
  static constexpr size_t kSlack = 64;

  RecordWindow(Handle array, std::span<const ShortRange> records)
      : array_(array), records_(records) {}

  // The bytes of a record, or null if it has more than kMaxRecord. They stay valid for as long as
  // only the records that came with it are asked for.
  [[gnu::always_inline]] uint8_t* Load(size_t index) {
    if (index - first_ >= count_) [[unlikely]] {
      if (records_[index].size > kMaxRecord) return nullptr;
      LoadFrom(index);
    }
    return bytes_.data() + starts_[index - first_];
  }

  // One past the last record that is in the heap.
  size_t end() const { return first_ + count_; }
  const uint8_t* bytes() const { return bytes_.data(); }

 private:
  static constexpr uint32_t kCapacity = 2 * kMaxRecord;
  static constexpr size_t kMaxCount = 256;

  void LoadFrom(size_t index);

  Handle array_;
  std::span<const ShortRange> records_;
  size_t first_ = 0;
  size_t count_ = 0;
  std::array<uint32_t, kMaxCount> starts_;
  alignas(16) std::array<uint8_t, kCapacity + kSlack> bytes_;
};

// Little-endian numbers at any alignment.
template <typename Number>
[[gnu::always_inline]] inline Number Load(const uint8_t* from) {
  Number number;
  std::memcpy(&number, from, sizeof number);
  return number;
}

template <typename Number>
[[gnu::always_inline]] inline void Store(Number number, uint8_t* to) {
  std::memcpy(to, &number, sizeof number);
}

// If a length-delimited field with this one-byte tag lies at the front of `rest` in `bytes`, takes
// it off and gives its payload. Lengths of over three bytes are left to Fields, as are all faults.
[[gnu::always_inline]] inline bool TakeField(const uint8_t* bytes, ShortRange& rest, uint8_t tag,
                                             ShortRange* payload) {
  const uint8_t* at = bytes + rest.offset;
  if (at[0] != tag) return false;
  uint32_t header = 2;
  uint32_t size = at[1];
  if (size >= 0x80) {
    size = (size & 0x7f) | uint32_t{at[header++]} << 7;
    if (size >= 1 << 14) size = (size & 0x3fff) | uint32_t{at[header++]} << 14;
  }
  // A length that goes on is at least 2^21 by now, which no loaded record has room for.
  if (header + size > rest.size) return false;
  *payload = {rest.offset + header, size};
  rest = {payload->end(), rest.size - header - size};
  return true;
}

// As TakeField, for a number of a fixed width.
template <typename Number>
[[gnu::always_inline]] inline bool TakeFixed(const uint8_t* bytes, ShortRange& rest, uint8_t tag,
                                             Number* number) {
  constexpr uint32_t kSize = 1 + sizeof(Number);
  if (rest.size < kSize || bytes[rest.offset] != tag) return false;
  *number = Load<Number>(bytes + rest.offset + 1);
  rest = {rest.offset + kSize, rest.size - kSize};
  return true;
}

// The one-byte tag of a field.
constexpr uint8_t TagOf(uint32_t number, WireType type) {
  return static_cast<uint8_t>(number << 3 | static_cast<uint32_t>(type));
}
constexpr uint8_t DelimitedTag(uint32_t number) { return TagOf(number, WireType::kDelimited); }

}  // namespace tensorproto
