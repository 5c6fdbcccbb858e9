// Shapes and slices as the generated classes have them. These functions have a file of their own,
// as linking any of them brings protobuf's runtime into a module.
#pragma once

#include <string>

#include "core/tensor/slice.h"
#include "core/wire/reader.h"

namespace tensorflow {
class TensorShapeProto;
class TensorSliceProto;
}  // namespace tensorflow

namespace tensorproto {

// This checks the rank and the sizes, which may be unknown.
Status ReadPartialShape(const tensorflow::TensorShapeProto& proto, PartialShape* shape);
void WritePartialShape(const PartialShape& shape, tensorflow::TensorShapeProto* proto);

Status SliceFromProto(const tensorflow::TensorSliceProto& proto, Slice* slice);
Status DecodeSlice(Reader& reader, Range message, Slice* slice);
std::string EncodeSlice(const Slice& slice);

}  // namespace tensorproto
