// Nothing in a protobuf message names its type, and a successful parse proves little. So bytes are
// scored against an outline, by the fields that fit it and those that do not.
#pragma once

#include "core/wire/message_view.h"
#include "listing/outline.h"

namespace tensorproto {

struct Score {
  int good = 0;
  int bad = 0;
  // The telling fields that were found, at any depth, in messages that lack no required field.
  int evidence = 0;
  // The outermost message parses to its end, or as far as it was sampled.
  bool is_whole = true;

  int total() const { return good - 2 * bad; }
};

Score ScoreMessage(outline::Outline fields, MessageView message);

}  // namespace tensorproto
