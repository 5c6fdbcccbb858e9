// A TensorProto on its own.
#pragma once

#include "core/tensor/header.h"
#include "listing/listing.h"

namespace tensorproto {

Status ListTensor(MessageView tensor, Row place, Listing& listing);

// Whether the bytes are a whole, intact TensorProto that nothing else would be by chance.
bool IsPlainlyTensor(MessageView message);
// The same, for a caller that wants the header too.
bool ReadPlainHeader(MessageView message, Header* header);

}  // namespace tensorproto
