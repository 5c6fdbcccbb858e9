// What the fuzzers of the file readers share.
#pragma once

#include <string_view>

#include "listing/listing.h"

namespace tensorproto::fuzz {

// A reader of a copy of `bytes`.
Reader ReaderOf(std::string_view bytes);

Range RangeOf(const Row& row);
Shape ShapeOf(const Listing& listing, const Row& row);

// Decodes a TensorProto. If that succeeds, it must have the dtype and shape that were listed.
void CheckProto(Handle proto, int32_t dtype, const Shape& shape);

// Reads each tensor that a listing of the message or records in `bytes` has.
void ReadRows(std::string_view bytes, const Listing& listing);

}  // namespace tensorproto::fuzz
