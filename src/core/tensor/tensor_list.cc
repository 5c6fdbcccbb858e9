#include "core/tensor/tensor_list.h"

#include <algorithm>

#include "core/tensor/layout.h"
#include "core/wire/varint.h"

namespace tensorproto {

Status ReadTensorList(Reader& metadata, uint64_t tensors, TensorList* list) {
  uint64_t at = 0;
  const auto take = [&](uint64_t* value) {
    const auto available =
        static_cast<size_t>(std::min<uint64_t>(kMaxVarintBytes, metadata.size() - at));
    const size_t used = ReadVarint(metadata.Peek(at, available), available, value);
    at += used;
    return used != 0;
  };
  uint64_t unset = 0;
  bool valid = take(&unset) && unset <= metadata.size();
  for (uint64_t i = 0, lowest = 0, slot = 0; valid && i < unset; ++i, lowest = slot + 1) {
    valid = take(&slot) && slot >= lowest && slot < tensors + unset;
    list->unset.push_back(static_cast<int64_t>(slot));
  }
  uint64_t dtype = 0;
  uint64_t max_length = 0;
  if (!valid || !take(&dtype) || !take(&max_length)) {
    return FailAt(
        Code::kMalformed, at,
        "expected a TensorList's unset slots, dtype and maximum length, found other metadata");
  }
  list->element_dtype = static_cast<int32_t>(dtype);
  list->max_length = static_cast<int32_t>(max_length);
  return ScanPartialShape(metadata, {at, metadata.size() - at}, &list->element_shape);
}

}  // namespace tensorproto
