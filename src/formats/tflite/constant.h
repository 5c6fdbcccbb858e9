// What a model says of one tensor.
#pragma once

#include "formats/tflite/list.h"
#include "formats/tflite/lists.h"

namespace tensorproto::lite {

// Null if TensorFlow lacks the type.
const DType* DTypeOf(const Tensor& tensor);

Shape ShapeOf(const flatbuffers::Vector<int32_t>* sizes);

// Fills in all but the names and the place, which must be set. After a failure the constant has
// what could be read.
Status DescribeConstant(const Tensor& tensor, Constant* constant);

}  // namespace tensorproto::lite
