// The two ways in which JSON holds a long array. These give kNoHandle for anything unusual, so that
// the caller's general parser alone says what is wrong.
#pragma once

#include "core/wire/reader.h"

namespace tensorproto {

// Reads an array of numbers, of which integers may be in quotes, to a Float64Array. An integer that
// a double may have rounded is unusual.
Handle ReadNumberList(Reader& reader);

// Reads standard, padded base64 to a Uint8Array.
Handle ReadBase64(Reader& reader);

}  // namespace tensorproto
