#include "formats/events/event.h"

#include <bit>

#include "core/wire/message.h"

namespace tensorproto::events {

Status ReadEvent(MessageView event, EventFields* found) {
  Fields field = event.fields();
  while (field.Next()) {
    const uint32_t number = field.number();
    if (field.Is(Event::kWallTimeFieldNumber, WireType::kFixed64)) {
      found->wall_time = std::bit_cast<double>(field.value());
    } else if (field.Is(Event::kStepFieldNumber, WireType::kVarint)) {
      found->step = static_cast<double>(static_cast<int64_t>(field.value()));
    } else if (number <= Event::kStepFieldNumber) {
      found->foreign_field = number;
    } else if (number <= Event::kMetaGraphDefFieldNumber && field.Is(number)) {
      found->what.Take(field);
    }
  }
  if (found->foreign_field == 0) return field.Finish();
  return FailAt(Code::kWrongFormat, event.range().offset,
                "expected an Event's time or step, found field {} of another message",
                {found->foreign_field});
}

Status ReadValue(MessageView value, ValueFields* found) {
  Fields field = value.fields();
  while (field.Next()) {
    if (field.Is(Value::kTagFieldNumber)) {
      found->tag = field.payload();
    } else if (field.Is(Value::kSimpleValueFieldNumber, WireType::kFixed32)) {
      found->value.Take(field);
      found->simple_value = std::bit_cast<float>(static_cast<uint32_t>(field.value()));
    } else if (field.Is(Value::kMetadataFieldNumber)) {
      found->metadata.Take(field);
    } else if (field.Is(Value::kTensorFieldNumber) || field.Is(Value::kImageFieldNumber) ||
               field.Is(Value::kHistoFieldNumber) || field.Is(Value::kAudioFieldNumber) ||
               field.Is(Value::kObsoleteOldStyleHistogramFieldNumber)) {
      found->value.Take(field);
    } else if (field.Is(Value::kNodeNameFieldNumber)) {
      found->node_name = field.payload();
    }
  }
  return field.Finish();
}

Status ReadMetadata(MessageView value, tensorflow::SummaryMetadata* metadata) {
  return value.Each(Value::kMetadataFieldNumber, [&](MessageView part) {
    return ParseMessage(part.reader(), part.range(), "SummaryMetadata", metadata);
  });
}

bool StartsEventFile(MessageView event) {
  std::string version;
  return event.Text(Event::kFileVersionFieldNumber, &version).ok() &&
         version.starts_with("brain.Event:");
}

}  // namespace tensorproto::events
