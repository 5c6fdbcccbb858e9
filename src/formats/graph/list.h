// GraphDef, MetaGraphDef and SavedModel: their constants, signatures and defaults.
#pragma once

#include "listing/listing.h"

namespace tensorproto {

Status ListGraph(MessageView graph, Row place, Listing& listing);
Status ListMetaGraph(MessageView meta_graph, Row place, Listing& listing);
Status ListSavedModel(MessageView model, Row place, Listing& listing);

// Only the constants, for a meta graph that is not the file's own.
Status ListConstantsOfMetaGraph(MessageView meta_graph, Row place, Listing& listing);

// Adds a meta graph with these signatures, and lists their defaults.
Status ListSignatures(Reader& reader, std::vector<SignatureOutline> signatures, Row place,
                      Listing& listing);

}  // namespace tensorproto
