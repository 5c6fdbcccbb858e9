// What the two versions of checkpoint share: the table's first entry, and variables in slices.
#pragma once

#include <string>

#include "core/tensor/slice.h"
#include "listing/listing.h"
#include "tensorflow/tensor_shape.pb.h"
#include "tensorflow/tensor_slice.pb.h"

namespace tensorproto {

struct CheckpointHeader {
  int version = 0;
  int shards = 0;  // Only version 2 states it.
};

// `value` is that of the empty key.
Status ReadCheckpointHeader(MessageView value, CheckpointHeader* header);

Shape ShapeFromProto(const tensorflow::TensorShapeProto& proto);

// The key under which one slice of a variable is stored.
std::string SliceKey(const std::string& name, const Slice& slice);

using SliceProtos = google::protobuf::RepeatedPtrField<tensorflow::TensorSliceProto>;

// Adds the variable, then a row for each of its slices.
Status ListVariable(const std::string& name, int32_t dtype, const Shape& shape,
                    const SliceProtos& slices, Row row, Listing& listing);

}  // namespace tensorproto
