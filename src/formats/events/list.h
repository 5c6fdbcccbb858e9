// TensorBoard's Event.
#pragma once

#include "formats/events/event.h"
#include "listing/listing.h"

namespace tensorproto {

using events::StartsEventFile;

Status ListEvent(MessageView event, Row place, Listing& listing);

Status HparamToProto(MessageView stored, Handle* proto);

// These give an old-style summary as the tensor that TensorBoard's plugin for it would hold.
Status HistogramToProto(MessageView histogram, Handle* proto);
Status ImageToProto(MessageView image, Handle* proto);
Status AudioToProto(MessageView audio, Handle* proto);

}  // namespace tensorproto
