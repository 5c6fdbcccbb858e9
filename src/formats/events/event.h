// The one parser of TensorBoard's Event. Its values may be large, so it only finds where they lie.
// As with Examples, scalars in the layout that writers use are walked by pointer. Anything else,
// every fault included, goes through Fields.
#pragma once

#include <cstdint>
#include <string>

#include "core/wire/message_view.h"
#include "core/wire/varint.h"
#include "listing/window.h"
#include "tensorflow/event.pb.h"

namespace tensorproto::events {

using tensorflow::Event;
using Value = tensorflow::Summary::Value;

// The member of a oneof that counts: the last. `repeats` others like it come just before, which
// protobuf merges with it if they are messages.
struct Choice {
  uint32_t number = 0;
  uint32_t repeats = 0;
  Range payload;

  void Take(const Fields& field) {
    repeats = field.number() == number ? repeats + 1 : 0;
    number = field.number();
    payload = field.payload();
  }
};

struct EventFields {
  double wall_time = 0;
  double step = 0;
  Choice what;
  // Other messages have something else in the first two fields.
  uint32_t foreign_field = 0;
};

struct ValueFields {
  Range tag;
  Range node_name;
  Choice value;
  float simple_value = 0;
  Choice metadata;

  Range name() const { return tag.size != 0 ? tag : node_name; }
};

Status ReadEvent(MessageView event, EventFields* found);
Status ReadValue(MessageView value, ValueFields* found);

// Visits each Summary.Value of an event that ReadEvent has read.
template <typename Visit>
Status EachValue(MessageView event, const EventFields& found, const Visit& visit) {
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

// Takes a float32 off the front of a Summary.Value, if it has one in the layout that writers use.
[[gnu::always_inline]] inline bool TakeScalar(const uint8_t* bytes, ShortRange& value,
                                              float* scalar) {
  using Tensor = tensorflow::TensorProto;
  constexpr uint8_t kSimpleTag = TagOf(Value::kSimpleValueFieldNumber, WireType::kFixed32);
  if (TakeFixed(bytes, value, kSimpleTag, scalar)) return true;
  ShortRange tensor;
  if (!TakeField(bytes, value, DelimitedTag(Value::kTensorFieldNumber), &tensor)) return false;
  // The tensor is a dtype, perhaps an empty shape, and four bytes of content or of values.
  constexpr uint16_t kFloat32 = Tensor::kDtypeFieldNumber << 3 | tensorflow::DT_FLOAT << 8;
  constexpr uint16_t kNoAxes = DelimitedTag(Tensor::kTensorShapeFieldNumber);
  constexpr uint16_t kContent = DelimitedTag(Tensor::kTensorContentFieldNumber) | 4 << 8;
  constexpr uint16_t kValues = DelimitedTag(Tensor::kFloatValFieldNumber) | 4 << 8;
  const auto [offset, size] = tensor;
  const uint8_t* at = bytes + offset;
  if (size != 8 && (size != 10 || Load<uint16_t>(at + 2) != kNoAxes)) return false;
  const auto field = Load<uint16_t>(at + size - 6);
  *scalar = Load<float>(at + size - sizeof(float));
  return Load<uint16_t>(at) == kFloat32 && (field == kContent || field == kValues);
}

// Calls `visit(tag, step, wall_time, scalar)` for each value of an event in the heap. It gives
// false, perhaps after some calls, unless they are all plain scalars for which `visit` gives true.
template <typename Visit>
[[gnu::always_inline]] inline bool EachPlainScalar(const uint8_t* bytes, uint32_t size,
                                                   const Visit& visit) {
  constexpr uint8_t kTimeTag = TagOf(Event::kWallTimeFieldNumber, WireType::kFixed64);
  ShortRange rest{0, size};
  double wall_time = 0;
  uint64_t step = 0;
  TakeFixed(bytes, rest, kTimeTag, &wall_time);
  if (bytes[rest.offset] == TagOf(Event::kStepFieldNumber, WireType::kVarint)) {
    const uint32_t used = 1 + ReadVarint(bytes + rest.offset + 1, kMaxVarintBytes, &step);
    if (used == 1 || used > rest.size) return false;
    rest = {rest.offset + used, rest.size - used};
  }
  ShortRange summary;
  if (!TakeField(bytes, rest, DelimitedTag(Event::kSummaryFieldNumber), &summary)) return false;
  if (rest.size != 0) return false;
  constexpr uint8_t kValueTag = DelimitedTag(tensorflow::Summary::kValueFieldNumber);
  for (ShortRange value; TakeField(bytes, summary, kValueTag, &value);) {
    ShortRange tag;
    ShortRange metadata;
    float scalar = 0;
    TakeField(bytes, value, DelimitedTag(Value::kTagFieldNumber), &tag);
    if (!TakeScalar(bytes, value, &scalar)) return false;
    TakeField(bytes, value, DelimitedTag(Value::kMetadataFieldNumber), &metadata);
    if (value.size != 0 || !visit(tag, static_cast<int64_t>(step), wall_time, scalar)) return false;
  }
  return summary.size == 0;
}

}  // namespace tensorproto::events
