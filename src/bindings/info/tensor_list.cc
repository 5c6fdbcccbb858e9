// What unpackVariant calls to read what a TensorList says of its elements.
// @import { ListMetadata } from "js/core/variants.ts"
#include "core/tensor/tensor_list.h"

#include <emscripten/bind.h>

#include "bindings/bridge/convert.h"

namespace tensorproto {
namespace {

Js<"ListMetadata"> ReadListMetadata(Js<"Uint8Array"> bytes, double tensors) {
  Reader reader(HandleOf(bytes), LengthOf(bytes));
  TensorList list;
  if (!Succeeded(ReadTensorList(reader, Size(tensors), &list))) return {};
  return Object({{"elementDtype", DTypeToJs(list.element_dtype)},
                 {"elementShape", PartialShapeToJs(list.element_shape)},
                 {"maxLength", list.max_length < 0 ? JsValue::null() : Number(list.max_length)}});
}

// @typescript
EMSCRIPTEN_BINDINGS(tensor_list) { emscripten::function("listMetadata", &ReadListMetadata); }

}  // namespace
}  // namespace tensorproto
