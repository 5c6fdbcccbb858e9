// What tensor(), toArray(), cast() and checkTensor() call. Nothing here may need protobuf, which
// would double the module.
// @import { Problem } from "js/core/tensor-info.ts"
// @import { ListMetadata } from "js/core/variants.ts"
#include <emscripten/bind.h>

#include "bindings/bridge/convert.h"
#include "core/info/check.h"
#include "core/tensor/tensor_list.h"
#include "ops/cast.h"

namespace tensorproto {
namespace {

void Validate(Handle tensor) {
  Tensor loaded;
  if (Succeeded(TensorFromJs(tensor, &loaded)) && loaded.dtype->has_spare_bits())
    Succeeded(CheckSpareBits(loaded));
}

Handle CastTo(Handle tensor, int dtype, bool exact) {
  Tensor loaded;
  Tensor result;
  if (!Succeeded(TensorFromJs(tensor, &loaded))) return kNoHandle;
  return TensorToJs(
      Cast(loaded, *FindDType(dtype), exact ? Overflow::kRefuse : Overflow::kAllow, &result),
      result);
}

Js<"ListMetadata"> ReadListMetadata(Handle bytes, double size, double tensors) {
  Reader reader(bytes, Size(size));
  TensorList list;
  if (!Succeeded(ReadTensorList(reader, Size(tensors), &list))) return {};
  return Object({{"elementDtype", DTypeToJs(list.element_dtype)},
                 {"elementShape", PartialShapeToJs(list.element_shape)},
                 {"maxLength", list.max_length < 0 ? val::null() : Number(list.max_length)},
                 {"unset", ShapeToJs(list.unset)}});
}

Js<"Omit<Problem, 'name' | 'message'>[]"> Check(int dtype, Js<"number[]"> shape,
                                                Js<"string"> wanted_encoding, int wanted_dtype,
                                                Js<"number[] | null"> wanted_shape) {
  const std::string encoding = TextOf(wanted_encoding);
  const Expectation expected{encoding == "dense" ? nullptr : encoding.c_str(), wanted_dtype,
                             PartialShapeFromJs(wanted_shape)};
  val problems = val::array();
  for (const Problem& problem : CheckTensor(*FindDType(dtype), ShapeFromJs(shape), expected)) {
    Push(problems, Object({{"kind", Text(problem.kind)},
                           {"axis", problem.axis < 0 ? val() : Number(problem.axis)},
                           {"expected", Text(problem.expected)},
                           {"found", Text(problem.found)}}));
  }
  return problems;
}

// @typescript
EMSCRIPTEN_BINDINGS(basics) {
  emscripten::function("validate", &Validate);
  emscripten::function("cast", &CastTo);
  emscripten::function("listMetadata", &ReadListMetadata);
  emscripten::function("checkTensor", &Check);
}

}  // namespace
}  // namespace tensorproto
