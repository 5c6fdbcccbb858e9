// Shapes are walked by hand: the generated class would allocate for every axis, which doubles the
// time that a small tensor takes.
#pragma once

#include "core/tensor/layout.h"

namespace tensorproto {

// Merges a TensorShapeProto into what `layout` says of the shape. It checks only the wire format.
Status ScanShape(Reader& reader, Fields field, Layout* layout);

}  // namespace tensorproto
