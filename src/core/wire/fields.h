// Walks a message without copying its payloads. It accepts exactly what protobuf's generated
// parser accepts, which the coded stream does not, and says where and why it stops.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "core/base/status.h"
#include "core/wire/reader.h"

namespace tensorproto {

enum class WireType : uint8_t {
  kVarint = 0,
  kFixed64 = 1,
  kDelimited = 2,
  kGroup = 3,
  kGroupEnd = 4,
  kFixed32 = 5,
};

//   Fields field(reader, message);
//   while (field.Next()) { if (field.Is(kSize, WireType::kVarint)) Use(field.value()); }
//   TP_TRY(field.Finish());
class Fields {
 public:
  // `depth` is the number of messages around this one.
  Fields(Reader& reader, Range message, int depth = 0)
      : reader_(reader), next_(message.offset), end_(message.end()), depth_(depth) {}

  // Moves to the next field. Returns false at the end, or at a fault that Finish then reports.
  bool Next();

  // Passes the short delimited fields numbered `number` (below 16) that come next, as a list of
  // strings has them, several times faster than Next. It stops at the end of the reader's window.
  // `visit(payload, bytes)` must not use the reader, and no field is current afterwards.
  template <typename Visit>
  [[gnu::always_inline]] void PassShort(uint32_t number, Visit visit) {
    const auto size =
        static_cast<size_t>(std::min<uint64_t>(reader_.LoadedFrom(next_), end_ - next_));
    if (size == 0) return;
    const uint64_t offset = next_;
    const uint8_t* bytes = reader_.Peek(offset, size);
    const uint32_t tag = number << 3 | static_cast<uint32_t>(WireType::kDelimited);
    size_t at = 0;
    while (bytes[at] == tag) {
      const size_t length = bytes[at + 1];
      if (length >= 0x80 || at + 2 + length > size) break;
      visit(Range{offset + at + 2, length}, &bytes[at + 2]);
      at += 2 + length;
    }
    next_ += at;
  }

  // The rest of the message as far as it lies in the reader's window, for a kernel that takes many
  // fields at once. Pass then moves past those that it took, and leaves no field current.
  std::span<const uint8_t> Ahead();
  void Pass(size_t size) { next_ += size; }

  // Makes errors name the fields for which `name_of` gives more than null.
  using NameOf = const char* (*)(uint32_t number);
  void UseNames(NameOf name_of) { name_of_ = name_of; }

  Status Finish() { return std::move(status_); }

  uint32_t number() const { return tag_ >> 3; }
  WireType type() const { return static_cast<WireType>(tag_ & 7); }
  bool Is(uint32_t number, WireType type = WireType::kDelimited) const {
    return tag_ == (number << 3 | static_cast<uint32_t>(type));
  }
  // Where the tag is.
  uint64_t start() const { return start_; }
  // The bytes after the tag and any length.
  Range payload() const { return {payload_, next_ - payload_}; }
  // The value of a varint field, or the bits of a fixed one.
  uint64_t value() const { return value_; }

  int depth() const { return depth_; }

  // Walks the payload as a message. Callers that recurse must call CheckNesting.
  Fields Nested() const { return {reader_, payload(), depth_ + 1}; }

 private:
  bool NextAny();
  bool ReadField();
  bool ReadNumber(size_t max_bytes, const char* what, uint64_t* value);
  bool Skip(uint64_t size);
  bool SkipGroup();
  bool Stop(Status status);
  std::string Name() const;

  Reader& reader_;
  uint64_t next_;
  uint64_t end_;
  int depth_;
  uint32_t tag_ = 0;
  uint64_t start_ = 0;
  uint64_t payload_ = 0;
  uint64_t value_ = 0;
  NameOf name_of_ = nullptr;
  Status status_;
};

// Refuses a message that lies inside more than kMaxNesting others.
Status CheckNesting(int depth, uint64_t offset = kNoOffset);

// Refuses what protobuf refuses in a `string` field.
Status CheckUtf8(Reader& reader, Range range, const char* what);

// Finds the first message in `rest` of a length-delimited stream. It reads only the length.
Status ReadDelimited(Reader& reader, Range rest, Range* message);

}  // namespace tensorproto
