// The names that a checkpoint's variables had in the program that saved them.
#pragma once

#include <string>
#include <vector>

#include "core/wire/message_view.h"

namespace tensorproto {

struct Alias {
  std::string key;  // In the checkpoint.
  std::string name;
};

// `graph` is the TrackableObjectGraph that an object-based checkpoint holds. A key may get several
// names, of which the first is the best.
Status ReadAliases(MessageView graph, std::vector<Alias>* aliases);

}  // namespace tensorproto
