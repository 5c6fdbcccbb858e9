// Checkpoint V1: each shard is a table that holds both the list of variables and their values.
#pragma once

#include "listing/listing.h"

namespace tensorproto {

// `header` is the value of the empty key.
Status ListSavedSlices(MessageView header, Row place, Listing& listing);

// `value` is that of a slice's key, and `shape` the slice's own.
Status SavedSliceToProto(MessageView value, int32_t dtype, const Shape& shape, Handle* proto);

}  // namespace tensorproto
