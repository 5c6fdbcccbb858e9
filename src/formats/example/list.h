// Example and SequenceExample.
#pragma once

#include "formats/common/listing.h"

namespace tensorproto {

// Lists both kinds: an Example is a SequenceExample without feature lists.
Status ListExample(MessageView example, Row place, Listing& listing);

// Whether every row that ListExample would make is a plain list that reads without a fault and
// holds no NaN or infinity. It is many times faster than listing.
bool IsSoundAndFiniteExample(MessageView example);

// An ExampleListWithContext. The features of each example have its index, and the context's none.
Status ListExampleList(MessageView list, Row place, Listing& listing);

Status FeatureToProto(MessageView feature, Handle* proto);

}  // namespace tensorproto
