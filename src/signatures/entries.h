// What the serving messages are made of: maps from a name to a message, and a ModelSpec.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/base/status.h"
#include "core/wire/fields.h"
#include "core/wire/named_ranges.h"
#include "core/wire/reader.h"

namespace tensorproto {

// A spec has at most one of `version` and `version_label`.
struct ModelSpec {
  std::string name;
  std::optional<int64_t> version;
  std::optional<std::string> version_label;
  std::string signature_name;
};

// Refuses a message that is still in its gRPC frame. `what` names the message.
Status CheckNotFramed(Reader& reader, Range message, const char* what);

// Every field of a serving message up to `last_number` is length-delimited. Protobuf would skip one
// that is not, and so read any other message as an empty one.
Status CheckDelimited(const Fields& field, uint32_t last_number, const char* what);

// Merges the current field into `spec`.
Status ReadModelSpec(Reader& reader, const Fields& field, const char* what, ModelSpec* spec);

std::string EncodeModelSpec(const ModelSpec& spec);

// A length-delimited field, for the small parts of a message.
std::string DelimitedField(uint32_t number, std::string_view payload);

}  // namespace tensorproto
