// The one parser of TensorBoard's Event. Its values may be large, so it only finds where they lie.
// It walks with Fields, or several times faster with a PlainFields, which gives up at anything
// unusual and so leaves every fault to Fields.
#pragma once

#include <bit>
#include <cstdint>
#include <string>

#include "formats/common/window.h"
#include "tensorflow/event.pb.h"
#include "wire/message_view.h"
#include "wire/varint.h"

namespace tensorproto::events {

using tensorflow::Event;
using Value = tensorflow::Summary::Value;

// Walks a message that is in the heap, with readable bytes after it. Its ranges count from `bytes`.
class PlainFields {
 public:
  PlainFields(const uint8_t* bytes, ShortRange message)
      : bytes_(bytes), next_(message.offset), end_(message.end()) {}

  [[gnu::always_inline]] bool Next() {
    if (next_ >= end_) return false;
    tag_ = bytes_[next_++];
    start_ = next_;
    if (tag_ >= 0x80 || number() == 0) return GiveUp();
    if (tag_ % 8 == static_cast<uint32_t>(WireType::kDelimited)) {
      uint32_t size = bytes_[next_++];
      if (size >= 0x80) size = (size & 0x7f) | uint32_t{bytes_[next_++]} << 7;
      if (size >= 1 << 14) return GiveUp();
      start_ = next_;
      next_ += size;
    } else if (tag_ % 8 == static_cast<uint32_t>(WireType::kVarint)) {
      const size_t size = ReadVarint(bytes_ + next_, kMaxVarintBytes, &value_);
      if (size == 0) return GiveUp();
      next_ += size;
    } else if (tag_ % 8 == static_cast<uint32_t>(WireType::kFixed64)) {
      value_ = Load<uint64_t>(bytes_ + next_);
      next_ += sizeof(uint64_t);
    } else if (tag_ % 8 == static_cast<uint32_t>(WireType::kFixed32)) {
      value_ = Load<uint32_t>(bytes_ + next_);
      next_ += sizeof(uint32_t);
    } else {
      return GiveUp();
    }
    return next_ <= end_;
  }

  // Whether the walk has come to the end of the message.
  bool is_whole() const { return next_ == end_; }

  uint32_t number() const { return tag_ >> 3; }
  bool Is(uint32_t number, WireType type = WireType::kDelimited) const {
    return tag_ == (number << 3 | static_cast<uint32_t>(type));
  }
  ShortRange payload() const { return {start_, next_ - start_}; }
  uint64_t value() const { return value_; }

 private:
  bool GiveUp() {
    next_ = end_ + 1;
    return false;
  }

  const uint8_t* bytes_;
  uint32_t next_;
  uint32_t end_;
  uint32_t tag_ = 0;
  uint32_t start_ = 0;
  uint64_t value_ = 0;
};

// The member of a oneof that counts: the last. `repeats` others like it come just before, which
// protobuf merges with it if they are messages.
template <typename Place>
struct Choice {
  uint32_t number = 0;
  uint32_t repeats = 0;
  Place payload{};

  template <typename Walker>
  [[gnu::always_inline]] void Take(const Walker& field) {
    repeats = field.number() == number ? repeats + 1 : 0;
    number = field.number();
    payload = field.payload();
  }
};

template <typename Place>
struct EventFields {
  double wall_time = 0;
  double step = 0;
  Choice<Place> what;
  // Other messages have something else in the first two fields.
  uint32_t foreign_field = 0;
};

template <typename Place>
struct ValueFields {
  Place tag{};
  Place node_name{};
  Choice<Place> value;
  float simple_value = 0;
  Choice<Place> metadata;

  Place name() const { return tag.size != 0 ? tag : node_name; }
};

template <typename Walker>
[[gnu::always_inline]] inline auto WalkEvent(Walker& field) {
  EventFields<decltype(field.payload())> event;
  while (field.Next()) {
    const uint32_t number = field.number();
    if (field.Is(Event::kWallTimeFieldNumber, WireType::kFixed64)) {
      event.wall_time = std::bit_cast<double>(field.value());
    } else if (field.Is(Event::kStepFieldNumber, WireType::kVarint)) {
      event.step = static_cast<double>(static_cast<int64_t>(field.value()));
    } else if (number <= Event::kStepFieldNumber) {
      event.foreign_field = number;
    } else if (number <= Event::kMetaGraphDefFieldNumber && field.Is(number)) {
      event.what.Take(field);
    }
  }
  return event;
}

template <typename Walker>
[[gnu::always_inline]] inline auto WalkValue(Walker& field) {
  ValueFields<decltype(field.payload())> found;
  while (field.Next()) {
    if (field.Is(Value::kTagFieldNumber)) {
      found.tag = field.payload();
    } else if (field.Is(Value::kSimpleValueFieldNumber, WireType::kFixed32)) {
      found.value.Take(field);
      found.simple_value = std::bit_cast<float>(static_cast<uint32_t>(field.value()));
    } else if (field.Is(Value::kMetadataFieldNumber)) {
      found.metadata.Take(field);
    } else if (field.Is(Value::kTensorFieldNumber) || field.Is(Value::kImageFieldNumber) ||
               field.Is(Value::kHistoFieldNumber) || field.Is(Value::kAudioFieldNumber) ||
               field.Is(Value::kObsoleteOldStyleHistogramFieldNumber)) {
      found.value.Take(field);
    } else if (field.Is(Value::kNodeNameFieldNumber)) {
      found.node_name = field.payload();
    }
  }
  return found;
}

// These walk with Fields, and give its fault.
Status ReadEvent(MessageView event, EventFields<Range>* found);
Status ReadValue(MessageView value, ValueFields<Range>* found);

// Visits each Summary.Value of an event that ReadEvent has read.
template <typename Visit>
Status EachValue(MessageView event, const EventFields<Range>& found, const Visit& visit) {
  if (found.what.number != Event::kSummaryFieldNumber) return {};
  size_t replaced = 0;
  TP_TRY(event.Each(Event::kSummaryFieldNumber, [&](MessageView) { return ++replaced, Status(); }));
  replaced -= 1 + found.what.repeats;
  return event.Each(Event::kSummaryFieldNumber, [&](MessageView summary) {
    if (replaced == 0) return summary.Each(tensorflow::Summary::kValueFieldNumber, visit);
    --replaced;
    return Status();
  });
}

// The plugin and its content. They are empty if the value states none.
Status ReadMetadata(MessageView value, tensorflow::SummaryMetadata* metadata);

// Whether this is the event that every writer puts first.
bool StartsEventFile(MessageView event);

// Whether a value is a float32 in the layout that writers use, which it then gives.
[[gnu::always_inline]] inline bool IsPlainScalar(const uint8_t* bytes,
                                                 const ValueFields<ShortRange>& found,
                                                 float* scalar) {
  using Tensor = tensorflow::TensorProto;
  *scalar = found.simple_value;
  if (found.value.number == Value::kSimpleValueFieldNumber) return true;
  if (found.value.number != Value::kTensorFieldNumber || found.value.repeats != 0) return false;
  // The tensor is a dtype, perhaps an empty shape, and four bytes of content or of values.
  constexpr uint16_t kFloat32 = Tensor::kDtypeFieldNumber << 3 | tensorflow::DT_FLOAT << 8;
  constexpr uint16_t kNoAxes = DelimitedTag(Tensor::kTensorShapeFieldNumber);
  constexpr uint16_t kContent = DelimitedTag(Tensor::kTensorContentFieldNumber) | 4 << 8;
  constexpr uint16_t kValues = DelimitedTag(Tensor::kFloatValFieldNumber) | 4 << 8;
  const auto [offset, size] = found.value.payload;
  const uint8_t* at = bytes + offset;
  if (size != 8 && (size != 10 || Load<uint16_t>(at + 2) != kNoAxes)) return false;
  const auto field = Load<uint16_t>(at + size - 6);
  *scalar = Load<float>(at + size - sizeof(float));
  return Load<uint16_t>(at) == kFloat32 && (field == kContent || field == kValues);
}

// Calls `visit(event, name, scalar)` for each value of an event in the heap. It gives false,
// perhaps after some calls, unless they are all plain scalars for which `visit` gives true.
template <typename Visit>
[[gnu::always_inline]] inline bool EachPlainScalar(const uint8_t* bytes, uint32_t size,
                                                   const Visit& visit) {
  PlainFields outer(bytes, {0, size});
  const auto event = WalkEvent(outer);
  if (!outer.is_whole() || event.foreign_field != 0 ||
      event.what.number != Event::kSummaryFieldNumber || event.what.repeats != 0) {
    return false;
  }
  ShortRange summary = event.what.payload;
  constexpr uint8_t kValueTag = DelimitedTag(tensorflow::Summary::kValueFieldNumber);
  for (ShortRange value; summary.size != 0 && TakeField(bytes, summary, kValueTag, &value);) {
    PlainFields inner(bytes, value);
    const auto found = WalkValue(inner);
    float scalar = 0;
    if (!inner.is_whole() || !IsPlainScalar(bytes, found, &scalar) ||
        !visit(event, found.name(), scalar)) {
      return false;
    }
  }
  return summary.size == 0;
}

}  // namespace tensorproto::events
