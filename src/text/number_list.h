#pragma once

#include "core/wire/reader.h"

namespace tensorproto {

// Reads a JSON array of numbers, which may be in quotes, to a Float64Array. It gives kNoHandle for
// anything else, and for an integer that a double may have rounded, so that the caller's general
// parser alone says what is wrong.
Handle ReadNumberList(Reader& reader);

}  // namespace tensorproto
