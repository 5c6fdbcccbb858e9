// Checksums of what a graph computes. They leave out what changes each time that a model is traced,
// so that two exports of one model are the same.
#pragma once

#include <string>

#include "listing/listing.h"

namespace tensorproto {

// Without the counter at the end of the name.
Crc32c ChecksumOfFunctionName(const std::string& name);

// `scope` is the checksum of the name of the function, if the node lies in one.
Status AddOperation(MessageView node, Crc32c scope, Listing& listing);

// A function's arguments and results, which count as one more operation.
Status AddFunctionEnds(MessageView function, Crc32c scope, Listing& listing);

// A meta graph's collections, which name its variables, its assets and what runs when it loads.
Status AddCollections(MessageView meta_graph, Listing& listing);

// Which of a SavedModel's variables are trainable, which its checkpoint does not say.
Status AddTrainableFlags(MessageView meta_graph, Listing& listing);

}  // namespace tensorproto
