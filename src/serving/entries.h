// What the serving messages are made of: maps from a name to a message, and a ModelSpec.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "tensorflow/serving/model.pb.h"
#include "wire/fields.h"
#include "wire/reader.h"

namespace tensorproto {

using tensorflow::serving::ModelSpec;

// In one map, and in all the maps of a model's signatures.
inline constexpr size_t kMaxServingNames = 100'000;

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

// Refuses a message that is still in its gRPC frame. `what` names the message.
Status CheckNotFramed(Reader& reader, Range message, const char* what);

// Every field of a serving message up to `last_number` is length-delimited. Protobuf would skip one
// that is not, and so read any other message as an empty one.
Status CheckDelimited(const Fields& field, uint32_t last_number, const char* what);

// Merges the current field into `spec`.
Status ReadModelSpec(Reader& reader, const Fields& field, const char* what, ModelSpec* spec);

// A length-delimited field, for the small parts of a message.
std::string DelimitedField(uint32_t number, std::string_view payload);

// Puts `noun` and `name` before the message of a failure.
Status InEntry(const char* noun, std::string_view name, Status status);

}  // namespace tensorproto
