// What js/examples/recognise.ts calls.
// @import { TensorRange } from "js/examples/recognise.ts"
// @import { HostValues } from "js/examples/values.ts"
#include <emscripten/bind.h>

#include <algorithm>

#include "bindings/bridge/convert.h"
#include "bindings/bridge/example_arguments.h"
#include "formats/tensor/list.h"

namespace tensorproto::example {
namespace {

JsValue ListOf(const Shape& shape) {
  const JsValue list = JsValue::array();
  for (const int64_t size : shape) Push(list, Number(size));
  return list;
}

// Gives null unless all the strings are serialized tensors of one dtype and one rank.
Js<"TensorRange | null"> RangeOfTensors(Js<"HostValues"> column) {
  const Values strings = ValuesOf(column);
  Reader data(strings.data, strings.data_bytes);
  const DType* dtype = nullptr;
  Shape smallest;
  Shape largest;
  for (size_t i = 0; i + 1 < strings.offsets.size(); ++i) {
    const auto start = static_cast<uint64_t>(strings.offsets[i]);
    Header header;
    if (!ReadPlainHeader({data, {start, strings.offsets[i + 1] - start}}, &header))
      return JsValue::null();
    if (dtype == nullptr) {
      dtype = header.type;
      smallest = largest = header.shape;
    }
    if (header.type != dtype || header.shape.size() != largest.size()) return JsValue::null();
    for (size_t axis = 0; axis < largest.size(); ++axis) {
      smallest[axis] = std::min(smallest[axis], header.shape[axis]);
      largest[axis] = std::max(largest[axis], header.shape[axis]);
    }
  }
  if (dtype == nullptr) return JsValue::null();
  return Object(
      {{"dtype", Text(dtype->name)}, {"smallest", ListOf(smallest)}, {"largest", ListOf(largest)}});
}

// @typescript
EMSCRIPTEN_BINDINGS(tensors) {
  // Only the headers of the tensors are read.
  emscripten::function("rangeOfTensors", &RangeOfTensors);
}

}  // namespace
}  // namespace tensorproto::example
