// What tensor(), toArray(), cast() and checkTensor() call. Nothing in this module may need the
// decoder or protobuf, either of which would double it.
// @import { Checked } from "js/base/check.ts"
// @import { Tensor } from "js/base/types.ts"
// @import { Problem } from "js/core/check-tensor.ts"
#include <emscripten/bind.h>

#include "bindings/bridge/convert.h"
#include "core/info/check.h"
#include "core/tensor/tensor_list.h"
#include "ops/cast.h"

namespace tensorproto {
namespace {

void Validate(Js<"Checked"> given) {
  Tensor tensor;
  LoadTensor(given, &tensor);
}

Js<"Tensor"> CastTo(Js<"Checked"> given, int dtype, int overflow) {
  Tensor tensor;
  Tensor result;
  if (!LoadTensor(given, &tensor)) return {};
  const Status status = Cast(tensor, *FindDType(dtype), static_cast<Overflow>(overflow), &result);
  return PlainTensorToJs(status, result);
}

Js<"number[]"> UnsetSlots(Js<"Uint8Array"> metadata, double tensors) {
  Reader reader(HandleOf(metadata), LengthOf(metadata));
  TensorList list;
  Range shape;
  return Succeeded(ReadListHead(reader, Size(tensors), &list, &shape)) ? ShapeToJs(list.unset)
                                                                       : JsValue();
}

Js<"Omit<Problem, 'name' | 'message'>[]"> Check(int dtype, Js<"number[]"> shape,
                                                Js<"string"> wanted_encoding, int wanted_dtype,
                                                Js<"number[] | null"> wanted_shape) {
  const std::string encoding = TextOf(wanted_encoding);
  const Expectation expected{encoding == "dense" ? nullptr : encoding.c_str(), wanted_dtype,
                             PartialShapeFromJs(wanted_shape)};
  JsValue problems = JsValue::array();
  for (const Problem& problem : CheckTensor(*FindDType(dtype), ShapeFromJs(shape), expected)) {
    Push(problems, Object({{"kind", Text(problem.kind)},
                           {"axis", problem.axis < 0 ? JsValue() : Number(problem.axis)},
                           {"expected", Text(problem.expected)},
                           {"found", Text(problem.found)}}));
  }
  return problems;
}

// @typescript
EMSCRIPTEN_BINDINGS(basics) {
  emscripten::function("validate", &Validate);
  emscripten::function("cast", &CastTo);
  emscripten::function("unsetSlots", &UnsetSlots);
  emscripten::function("checkTensor", &Check);
}

}  // namespace
}  // namespace tensorproto
