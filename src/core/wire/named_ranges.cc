#include "core/wire/named_ranges.h"

#include <utility>

#include "core/wire/map_entry.h"

namespace tensorproto {

Status NamedRanges::Add(Reader& reader, Fields entry) {
  Range key;
  Range value;
  while (entry.Next()) {
    if (entry.Is(kMapKey)) {
      key = entry.payload();
      TP_TRY(CheckUtf8(reader, key, "a name"));
    } else if (entry.Is(kMapValue)) {
      // Protobuf merges the two, which no writer relies on.
      if (value.size != 0) {
        return FailAt(Code::kUnsupported, entry.start(),
                      "expected one value in a map entry, found a second");
      }
      value = entry.payload();
    }
  }
  TP_TRY(entry.Finish());
  std::string name = reader.ReadString(key);
  // Most maps have one entry, for which an index would cost more than all the rest.
  if (list_.size() == 1) positions_.try_emplace(list_[0].name, 0);
  const size_t position =
      list_.empty() ? 0 : positions_.try_emplace(name, list_.size()).first->second;
  if (position == list_.size()) list_.push_back({std::move(name), {}});
  list_[position].value = value;
  return CheckNameCount(list_.size(), key.offset);
}

Status CheckNameCount(size_t count, uint64_t offset) {
  if (count <= kMaxNames) return {};
  return FailAt(Code::kLimitExceeded, offset, "the message has more than the limit of {} names",
                {kMaxNames});
}

Status InEntry(const char* noun, std::string_view name, Status status) {
  if (!status.ok()) {
    status.error().message = Format("{} {}: {}", {noun, Quote(name), status.error().message});
  }
  return status;
}

}  // namespace tensorproto
