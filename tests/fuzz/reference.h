// TensorFlow's reading of a TensorProto, written as plainly as possible over the generated parser.
// It shares only the dtype table with the code under test.
#pragma once

#include <optional>

#include "tensorflow/tensor.pb.h"

namespace tensorproto::fuzz {

// The same tensor with every element in its typed field, or nothing if TensorFlow refuses it. The
// caller must know that the result is small.
std::optional<tensorflow::TensorProto> Expand(const tensorflow::TensorProto& proto);

}  // namespace tensorproto::fuzz
