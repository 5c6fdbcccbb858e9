#include "core/wire/message_view.h"

namespace tensorproto {

Status MessageView::Bytes(uint32_t number, Range* bytes) const {
  return Each(number, [bytes](MessageView field) {
    *bytes = field.range();
    return Status();
  });
}

Status MessageView::Text(uint32_t number, std::string* text) const {
  return Each(number, [text](MessageView field) { return field.AsText(text); });
}

Status MessageView::Varint(uint32_t number, uint64_t* value) const {
  Fields field = fields();
  while (field.Next()) {
    if (field.Is(number, WireType::kVarint)) *value = field.value();
  }
  return field.Finish();
}

Status MessageView::AsText(std::string* text) const {
  if (range_.size > kMaxNameBytes) {
    return FailAt(Code::kLimitExceeded, range_.offset, "a name has {} bytes; the limit is {}",
                  {range_.size, kMaxNameBytes});
  }
  *text = reader_.ReadString(range_);
  return {};
}

Status MessageView::ReadMap(uint32_t number, NamedRanges* map) const {
  return Each(number, [&](MessageView entry) { return map->Add(reader_, entry.fields()); });
}

}  // namespace tensorproto
