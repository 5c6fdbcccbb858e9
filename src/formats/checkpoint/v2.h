// Checkpoint V2, the tensor bundle: a table of entries, and shards of bare bytes.
#pragma once

#include <string>

#include "listing/listing.h"

namespace tensorproto {

// Lists the variables in one block of the index or, under their keys in hexadecimal, the slices.
Status ListBundleBlock(Reader& block, bool of_slices, Listing& listing);

// Lists one BundleEntryProto. Its row points into the shard.
Status ListBundleEntry(const std::string& name, MessageView value, Listing& listing);

// For all the bytes of a numeric tensor.
Status CheckBundleChecksum(Reader& stored, uint32_t checksum);

// For all the bytes of a string or variant tensor. Checks their checksums.
Status BundleToProto(Reader& stored, const DType& dtype, const Shape& shape, uint32_t checksum,
                     Handle* proto);

}  // namespace tensorproto
