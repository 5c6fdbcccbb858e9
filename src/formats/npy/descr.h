// NumPy's description of a dtype: a code such as '<f4', or a list of fields.
#pragma once

#include "formats/npy/literal.h"
#include "formats/npy/npy.h"

namespace tensorproto {

// Takes a description off the literal, and sets the header's fields and item size.
Status ReadNpyDescr(Literal& literal, NpyHeader* header);

}  // namespace tensorproto
