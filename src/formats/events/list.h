// TensorBoard's Event.
#pragma once

#include "formats/common/listing.h"

namespace tensorproto {

// Whether this is the event that every writer puts first.
bool StartsEventFile(MessageView event);

// Finds each google.protobuf.Value in a Summary.Value of the hparams plugin.
Status ReadHparams(MessageView value, NamedRanges* hparams);

Status ListEvent(MessageView event, Row place, Listing& listing);

// These give an old-style summary as the tensor that TensorBoard's plugin for it would hold.
Status HistogramToProto(MessageView histogram, Handle* proto);
Status ImageToProto(MessageView image, Handle* proto);
Status AudioToProto(MessageView audio, Handle* proto);

}  // namespace tensorproto
