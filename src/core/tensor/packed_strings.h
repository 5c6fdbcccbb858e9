// A string tensor as two arrays, which spares the host an object for each element.
#pragma once

#include <cstdint>

#include "core/base/status.h"
#include "core/tensor/shape.h"
#include "core/wire/reader.h"

namespace tensorproto {

// As in Arrow: string i lies in `bytes` from offsets[i] to offsets[i + 1], which are int32.
struct PackedStrings {
  Handle bytes = kNoHandle;
  uint64_t size = 0;  // Of `bytes`.
  Handle offsets = kNoHandle;
  uint64_t count = 0;  // Of strings. There is one more offset.
};

// Writes the TensorProto that tf.io.serialize_tensor would.
Status EncodePackedStrings(const Shape& shape, const PackedStrings& strings, Handle* proto);

}  // namespace tensorproto
