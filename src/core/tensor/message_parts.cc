#include "core/tensor/message_parts.h"

#include "core/wire/message.h"
#include "tensorflow/tensor_shape.pb.h"
#include "tensorflow/tensor_slice.pb.h"

namespace tensorproto {

Status ReadPartialShape(const tensorflow::TensorShapeProto& proto, PartialShape* shape) {
  shape->reset();
  if (proto.unknown_rank()) return {};
  Shape& sizes = shape->emplace(proto.dim_size());
  for (int axis = 0; axis < proto.dim_size(); ++axis) sizes[axis] = proto.dim(axis).size();
  return CheckPartialSizes(sizes);
}

void WritePartialShape(const PartialShape& shape, tensorflow::TensorShapeProto* proto) {
  proto->set_unknown_rank(!shape);
  if (!shape) return;
  for (const int64_t size : *shape) proto->add_dim()->set_size(size);
}

Status SliceFromProto(const tensorflow::TensorSliceProto& proto, Slice* slice) {
  slice->clear();
  for (const auto& extent : proto.extent()) {
    slice->push_back({extent.start(), extent.has_length() ? extent.length() : Extent::kWholeAxis});
  }
  return CheckSlice(*slice);
}

Status DecodeSlice(Reader& reader, Range message, Slice* slice) {
  tensorflow::TensorSliceProto proto;
  TP_TRY(ParseMessage(reader, message, "TensorSliceProto", &proto));
  return SliceFromProto(proto, slice);
}

std::string EncodeSlice(const Slice& slice) {
  tensorflow::TensorSliceProto proto;
  for (const Extent& extent : slice) {
    auto* written = proto.add_extent();
    written->set_start(extent.start);
    if (!extent.is_whole()) written->set_length(extent.length);
  }
  return SerializeMessage(proto);
}

}  // namespace tensorproto
