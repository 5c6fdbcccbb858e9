#include "core/wire/fields.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/wire/varint.h"

namespace tensorproto {
namespace {

Status ReadVarintAt(Reader& reader, Range rest, size_t max_bytes, const char* what, uint64_t* value,
                    size_t* used) {
  const auto available = static_cast<size_t>(std::min<uint64_t>(max_bytes, rest.size));
  *used = ReadVarint(reader.Peek(rest.offset, available), available, value);
  if (*used != 0) return {};
  if (available == max_bytes) {
    return FailAt(Code::kMalformed, rest.offset,
                  "expected a {} of at most {} bytes, found a longer one", {what, max_bytes});
  }
  return FailAt(Code::kTruncated, rest.offset, "expected a whole {}, found the end of the message",
                {what});
}

}  // namespace

bool Fields::Stop(Status status) {
  status_ = std::move(status);
  next_ = end_;
  return false;
}

std::string Fields::Name() const {
  const char* name = name_of_ == nullptr ? nullptr : name_of_(number());
  return name == nullptr ? Format("field {}", {number()}) : name;
}

std::span<const uint8_t> Fields::Ahead() {
  const auto size =
      static_cast<size_t>(std::min<uint64_t>(reader_.LoadedFrom(next_), end_ - next_));
  return {size == 0 ? nullptr : reader_.Peek(next_, size), size};
}

bool Fields::ReadNumber(size_t max_bytes, const char* what, uint64_t* value) {
  size_t used = 0;
  Status status = ReadVarintAt(reader_, {next_, end_ - next_}, max_bytes, what, value, &used);
  next_ += used;
  if (status.ok()) return true;
  const bool is_past_tag = next_ != start_;
  if (is_past_tag && name_of_ != nullptr) status.error().message.insert(0, Name() + ": ");
  return Stop(std::move(status));
}

bool Fields::Skip(uint64_t size) {
  payload_ = next_;
  if (size > end_ - next_) {
    return Stop(FailAt(Code::kTruncated, start_, "{} is cut short: expected {}, found {}",
                       {Name(), Plural(size, "byte"), end_ - next_}));
  }
  next_ += size;
  return true;
}

bool Fields::SkipGroup() {
  Fields inner(reader_, {next_, end_ - next_}, depth_ + 1);
  if (Status status = CheckNesting(inner.depth_, start_); !status.ok()) {
    return Stop(std::move(status));
  }
  do {
    inner.start_ = inner.next_;
    if (!inner.ReadField()) return Stop(inner.Finish());
  } while (inner.type() != WireType::kGroupEnd);
  if (inner.number() != number()) {
    return Stop(FailAt(Code::kMalformed, inner.start_,
                       "expected the end of group {}, found the end of group {}",
                       {number(), inner.number()}));
  }
  next_ = inner.next_;
  return true;
}

bool Fields::ReadField() {
  uint64_t tag = 0;
  if (!ReadNumber(kMaxVarint32Bytes, "tag", &tag)) return false;
  tag_ = static_cast<uint32_t>(tag);
  payload_ = next_;
  if (number() == 0) {
    return Stop(FailAt(Code::kMalformed, start_,
                       "expected a field, found field number 0, as in zero padding"));
  }
  switch (type()) {
    case WireType::kVarint:
      return ReadNumber(kMaxVarintBytes, "varint", &value_);
    case WireType::kDelimited:
      return ReadNumber(kMaxVarint32Bytes, "length", &value_) && Skip(value_);
    case WireType::kFixed32:
    case WireType::kFixed64:
      if (!Skip(type() == WireType::kFixed32 ? 4 : 8)) return false;
      value_ = 0;
      reader_.Read(payload(), reinterpret_cast<uint8_t*>(&value_));
      return true;
    case WireType::kGroup:
      return SkipGroup();
    case WireType::kGroupEnd:
      return true;
  }
  return Stop(
      FailAt(Code::kMalformed, start_, "expected a wire type from 0 to 5, found {}", {tag_ & 7}));
}

[[gnu::noinline]] bool Fields::NextAny() {
  if (!ReadField()) return false;
  return type() != WireType::kGroupEnd ||
         Stop(FailAt(Code::kMalformed, start_,
                     "expected a field, found the end of group {}, which never began", {number()}));
}

bool Fields::Next() {
  if (next_ >= end_) return false;
  start_ = next_;
  // The usual field has a one-byte tag, then a value or length of one or two bytes. The window may
  // be read past the end of the message, which the last test then finds.
  const uint8_t* bytes =
      reader_.Peek(next_, static_cast<size_t>(std::min<uint64_t>(end_ - next_, 3)));
  const uint32_t tag = bytes[0];
  const uint32_t is_long = bytes[1] >> 7;
  const uint32_t value = is_long != 0 ? (bytes[1] & 0x7f) | bytes[2] << 7 : bytes[1];
  const bool delimited = (tag & 2) != 0;
  const uint32_t header = 2 + is_long;
  const uint64_t next = next_ + (delimited ? header + value : header);
  if ((tag & 0x85) != 0 || tag < 8 || value >= 1 << 14 || next > end_) return NextAny();
  tag_ = tag;
  value_ = value;
  payload_ = next_ + (delimited ? header : 1);
  next_ = next;
  return true;
}

Status CheckNesting(int depth, uint64_t offset) {
  if (depth <= kMaxNesting) return {};
  return FailAt(Code::kLimitExceeded, offset, "nesting is deeper than the limit of {} messages",
                {kMaxNesting});
}

Status CheckUtf8(Reader& reader, Range range, const char* what) {
  if (range.size > kMaxSmallMessageBytes) {
    return FailAt(Code::kLimitExceeded, range.offset, "{} has {} bytes; the limit is {}",
                  {what, range.size, kMaxSmallMessageBytes});
  }
  if (range.size <= reader.LoadedFrom(range.offset) && range.size != 0 &&
      IsUtf8({reinterpret_cast<const char*>(reader.Peek(range.offset, range.size)),
              static_cast<size_t>(range.size)})) {
    return {};
  }
  const std::string text = reader.ReadString(range);
  if (IsUtf8(text)) return {};
  return FailAt(Code::kMalformed, range.offset, "expected UTF-8 as {}, found {}",
                {what, Quote(text)});
}

Status ReadDelimited(Reader& reader, Range rest, Range* message) {
  size_t used = 0;
  TP_TRY(ReadVarintAt(reader, rest, kMaxVarint32Bytes, "length", &message->size, &used));
  message->offset = rest.offset + used;
  if (message->end() <= rest.end()) return {};
  return FailAt(Code::kTruncated, rest.offset,
                "the last message is cut short: expected {}, found {}",
                {Plural(message->size, "byte"), rest.size - used});
}

}  // namespace tensorproto
