// Example and SequenceExample.
#pragma once

#include "listing/listing.h"

namespace tensorproto {

// Lists both kinds: an Example is a SequenceExample without feature lists.
Status ListExample(MessageView example, Row place, Listing& listing);

// An ExampleListWithContext. The features of each example have its index, and the context's none.
Status ListExampleList(MessageView list, Row place, Listing& listing);

Status FeatureToProto(MessageView feature, Handle* proto);

}  // namespace tensorproto
