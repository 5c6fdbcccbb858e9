// Which operation of a SavedModel reads which variable. An operation is named after the layers
// around it, which a Keras export does not record for the variable itself.
#pragma once

#include <map>
#include <string>

#include "core/wire/message_view.h"

namespace tensorproto {

// For a variable's position in the object graph, the name of the first operation that reads it.
using VariableUses = std::map<int32_t, std::string>;

Status FindVariableUses(MessageView saved_model, VariableUses* uses);

}  // namespace tensorproto
