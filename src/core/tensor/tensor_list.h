// The metadata of a "tensorflow::TensorList" variant.
#pragma once

#include <cstdint>
#include <vector>

#include "core/base/status.h"
#include "core/tensor/shape.h"
#include "core/wire/reader.h"

namespace tensorproto {

struct TensorList {
  std::vector<int64_t> unset;  // Slots that hold no tensor, in ascending order.
  int32_t element_dtype = 0;
  int64_t max_length = 0;  // Negative for no limit.
  PartialShape element_shape;
};

// `tensors` is the number of tensors in the variant.
Status ReadTensorList(Reader& metadata, uint64_t tensors, TensorList* list);

// Reads all but the element shape, which takes far less code, and gives where that shape lies.
Status ReadListHead(Reader& metadata, uint64_t tensors, TensorList* list, Range* rest);

}  // namespace tensorproto
