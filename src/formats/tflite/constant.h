// What a model says of one tensor.
#pragma once

#include <map>

#include "formats/tflite/list.h"
#include "formats/tflite/lists.h"

namespace tensorproto::lite {

// Null if TensorFlow lacks the type.
const DType* DTypeOf(const Tensor& tensor);

Shape ShapeOf(const flatbuffers::Vector<int32_t>* sizes);

// The scales that a tensor of this shape states itself, if it has any.
Status ReadScales(const Tensor& tensor, const Shape& shape, std::optional<Scales>* scales);

// Positions among all the constants, by the positions of their tensors in one subgraph.
using ListedTensors = std::map<int32_t, size_t>;

// Nothing, unless the tensor is quantized by blocks and the constants that it names fit it.
std::optional<Blocks> FindBlocks(const Tensor& tensor, const Shape& shape,
                                 const ListedTensors& listed,
                                 const std::vector<Constant>& constants);

// Fills in all but the names and the place, which must be set. After a failure the constant has
// what could be read.
Status DescribeConstant(const Tensor& tensor, Constant* constant);

}  // namespace tensorproto::lite
