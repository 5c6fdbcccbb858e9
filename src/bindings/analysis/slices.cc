// What js/core/slices.ts calls.
// @import { Checked, CheckedSlice } from "js/base/check.ts"
// @import { Slice } from "js/base/types.ts"
// @import { ResolvedSlice } from "js/core/slices.ts"
#include <emscripten/bind.h>

#include <algorithm>
#include <vector>

#include "bindings/bridge/convert.h"
#include "core/tensor/cut.h"
#include "core/tensor/numpy_slice.h"

namespace tensorproto {
namespace {

bool Load(const val& value, Slice* slice) { return Succeeded(SliceFromJs(value, slice)); }

Js<"Slice"> Decode(Handle bytes, double size) {
  Reader reader(bytes, Size(size));
  Slice slice;
  return Succeeded(DecodeSlice(reader, {0, reader.size()}, &slice)) ? SliceToJs(slice) : val();
}

Js<"Uint8Array<ArrayBuffer>"> Encode(Js<"CheckedSlice"> value) {
  Slice slice;
  return Load(value, &slice) ? Bytes(EncodeSlice(slice)) : val();
}

Js<"Slice"> Parse(Js<"CheckedSlice"> value) {
  Slice slice;
  return Load(value, &slice) ? SliceToJs(slice) : val();
}

Js<"string"> Print(Js<"CheckedSlice"> value) {
  Slice slice;
  return Load(value, &slice) ? Text(FormatSlice(slice)) : val();
}

Status Resolve(const val& value, const Shape& shape, Slice* box, Shape* result) {
  uint64_t count = 0;
  TP_TRY(CountElements(shape, &count));
  if (const std::string text = value.isString() ? TextOf(value) : ""; IsNumpySlice(text)) {
    return ResolveNumpySlice(text, shape, box, result);
  }
  TP_TRY(SliceFromJs(value, box));
  return SliceShape(*box, shape, result);
}

Js<"ResolvedSlice"> ResolveForShape(Js<"CheckedSlice"> slice, Js<"number[]"> shape) {
  Slice box;
  Shape result;
  if (!Succeeded(Resolve(slice, ShapeFromJs(shape), &box, &result))) return {};
  const bool takes_nothing = std::ranges::find(box, 0, &Extent::length) != box.end();
  return Object(
      {{"slice", takes_nothing ? val::null() : SliceToJs(box)}, {"shape", ShapeToJs(result)}});
}

Js<"Slice | null"> Overlap(Js<"CheckedSlice"> first, Js<"CheckedSlice"> second) {
  Slice a;
  Slice b;
  if (!Load(first, &a) || !Load(second, &b)) return {};
  const auto both = Intersect(a, b);
  return both ? SliceToJs(*both) : val::null();
}

Handle CutOut(Handle tensor, Js<"CheckedSlice"> slice) {
  Tensor whole;
  Slice box;
  Shape shape;
  if (!Succeeded(TensorFromJs(tensor, &whole)) ||
      !Succeeded(Resolve(slice, whole.shape, &box, &shape)))
    return kNoHandle;
  Tensor result;
  const Status status = Cut(whole, box, &result);
  result.shape = shape;
  return TensorToJs(status, result);
}

Handle Join(Js<"number[]"> shape, Js<"CheckedSlice[]"> slice_values,
            Js<"Checked[]"> tensor_values) {
  std::vector<Slice> slices(LengthOf(slice_values));
  std::vector<Tensor> parts(slices.size());
  for (size_t i = 0; i < slices.size(); ++i) {
    if (!Load(At(slice_values, i), &slices[i]) ||
        !Succeeded(TensorFromJs(HandleOf(At(tensor_values, i)), &parts[i]))) {
      return kNoHandle;
    }
  }
  Tensor result;
  return TensorToJs(Assemble(ShapeFromJs(shape), slices, parts, &result), result);
}

Handle JoinAlong(Js<"Checked[]"> tensors, int axis) {
  std::vector<Tensor> parts(LengthOf(tensors));
  for (size_t i = 0; i < parts.size(); ++i) {
    if (!Succeeded(TensorFromJs(HandleOf(At(tensors, i)), &parts[i]))) return kNoHandle;
  }
  Tensor result;
  return TensorToJs(Concatenate(parts, axis, &result), result);
}

// @typescript
EMSCRIPTEN_BINDINGS(slices) {
  emscripten::function("decodeSlice", &Decode);
  emscripten::function("encodeSlice", &Encode);
  emscripten::function("parseSlice", &Parse);
  emscripten::function("formatSlice", &Print);
  emscripten::function("resolveSlice", &ResolveForShape);
  emscripten::function("intersectSlices", &Overlap);
  emscripten::function("slice", &CutOut);
  emscripten::function("assemble", &Join);
  emscripten::function("concat", &JoinAlong);
}

}  // namespace
}  // namespace tensorproto
