// The names that a checkpoint's variables had in the program that saved them, and the objects
// that held them.
#pragma once

#include <string>
#include <vector>

#include "core/wire/message_view.h"

namespace tensorproto {

struct Alias {
  std::string key;  // In the checkpoint.
  std::string name;
};

// One object holds another under this attribute, key or position.
struct Reference {
  uint32_t holder;
  uint32_t object;
  std::string name;
};

struct ObjectGraph {
  // A key may get several names, of which the first is the best.
  std::vector<Alias> aliases;
  // For each object, its key in the checkpoint. It is empty for an object that is no variable.
  std::vector<std::string> keys;
  // Those of one holder keep their order.
  std::vector<Reference> references;
};

// `graph` is the TrackableObjectGraph that an object-based checkpoint holds.
Status ReadObjectGraph(MessageView graph, ObjectGraph* objects);

}  // namespace tensorproto
