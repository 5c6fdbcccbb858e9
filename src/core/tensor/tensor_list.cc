#include "core/tensor/tensor_list.h"

#include "core/tensor/layout.h"
#include "core/wire/numbers.h"

namespace tensorproto {

Status ReadListHead(Reader& metadata, uint64_t tensors, TensorList* list, Range* rest) {
  *rest = {0, metadata.size()};
  const auto take = [&](uint64_t* value) { return TakeVarint(metadata, *rest, value); };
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
        Code::kMalformed, rest->offset,
        "expected a TensorList's unset slots, dtype and maximum length, found other metadata");
  }
  list->element_dtype = static_cast<int32_t>(dtype);
  list->max_length = static_cast<int32_t>(max_length);
  return {};
}

Status ReadTensorList(Reader& metadata, uint64_t tensors, TensorList* list) {
  Range shape;
  TP_TRY(ReadListHead(metadata, tensors, list, &shape));
  return ScanPartialShape(metadata, shape, &list->element_shape);
}

}  // namespace tensorproto
