// Which operation of a SavedModel reads which variable. An operation is named after the layers
// around it, which a Keras export does not record for the variable itself.
#pragma once

#include <map>
#include <string>

#include "core/wire/message_view.h"

namespace tensorproto {

// The first operation that reads a variable.
struct VariableUse {
  std::string operation;
  size_t rank = 0;  // How many other variables are read before this one.
};

// The key is a variable's position in the object graph.
using VariableUses = std::map<int32_t, VariableUse>;

Status FindVariableUses(MessageView saved_model, VariableUses* uses);

}  // namespace tensorproto
