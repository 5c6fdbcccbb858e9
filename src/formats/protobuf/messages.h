// Chooses the reader for a message, and the way to restate what a row points at.
#pragma once

#include "formats/common/listing.h"
#include "formats/common/message_kind.h"

namespace tensorproto {

// A message of no known kind is listed as a scalar string.
Status ListMessage(MessageKind kind, MessageView message, Row place, Listing& listing);

// `stored` holds the bytes of a row of this source: any that is not itself a TensorProto, a
// variable or an array.
Status RowToProto(Source source, Reader& stored, Handle* proto);

}  // namespace tensorproto
