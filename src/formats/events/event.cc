#include "formats/events/event.h"

#include "wire/message.h"

namespace tensorproto::events {

Status ReadEvent(MessageView event, EventFields<Range>* found) {
  Fields field = event.fields();
  *found = WalkEvent(field);
  if (found->foreign_field == 0) return field.Finish();
  return FailAt(Code::kWrongFormat, event.range().offset,
                "expected an Event's time or step, found field {} of another message",
                {found->foreign_field});
}

Status ReadValue(MessageView value, ValueFields<Range>* found) {
  Fields field = value.fields();
  *found = WalkValue(field);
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
