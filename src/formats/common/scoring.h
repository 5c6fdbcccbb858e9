// Tells protobuf messages apart. Nothing in one names its type, and a successful parse proves
// little, so each candidate is scored by the fields that fit it and those that do not.
#pragma once

#include "formats/common/message_kind.h"
#include "wire/message_view.h"

namespace tensorproto {

struct Guess {
  MessageKind kind = MessageKind::kUnknown;
  // No field that was looked at is unknown, mistyped or broken.
  bool is_clean = false;
};

// For a whole file, or the start of one.
Guess GuessFile(MessageView message);
// For one record.
Guess GuessRecord(MessageView message);

// Whether the bytes are a whole, sound TensorProto that nothing else would be by chance.
bool IsPlainlyTensor(MessageView message);

}  // namespace tensorproto
