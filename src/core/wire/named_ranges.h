// Reads a map from names to messages.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"
#include "core/wire/fields.h"
#include "core/wire/reader.h"

namespace tensorproto {

// In one map, and in all the maps of a model's signatures.
inline constexpr size_t kMaxNames = 100'000;

struct NamedRange {
  std::string name;
  Range value;
};

// A map field, with its values left where they lie. As in protobuf, a name's last value wins.
class NamedRanges {
 public:
  // `entry` walks one occurrence of the field.
  Status Add(Reader& reader, Fields entry);

  // In the order in which the names first occur.
  const std::vector<NamedRange>& list() const { return list_; }

 private:
  std::vector<NamedRange> list_;
  std::map<std::string, size_t> positions_;
};

Status CheckNameCount(size_t count, uint64_t offset);

// Puts `noun` and `name` before the message of a failure.
Status InEntry(const char* noun, std::string_view name, Status status);

}  // namespace tensorproto
