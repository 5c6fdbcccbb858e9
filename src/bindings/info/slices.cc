// What js/core/slices.ts calls.
// @import { Checked, CheckedSlice } from "js/base/check.ts"
// @import { Slice, Tensor } from "js/base/types.ts"
// @import { ResolvedSlice } from "js/core/slices.ts"
#include <emscripten/bind.h>

#include <algorithm>
#include <vector>

#include "bindings/bridge/convert.h"
#include "core/tensor/message_parts.h"
#include "ops/join.h"

namespace tensorproto {
namespace {

bool Load(JsValue value, Slice* slice) { return Succeeded(SliceFromJs(value, slice)); }

Js<"Slice"> Decode(Handle bytes, double size) {
  Reader reader(bytes, Size(size));
  Slice slice;
  return Succeeded(DecodeSlice(reader, {0, reader.size()}, &slice)) ? SliceToJs(slice) : JsValue();
}

Js<"Uint8Array<ArrayBuffer>"> Encode(Js<"CheckedSlice"> value) {
  Slice slice;
  return Load(value, &slice) ? Bytes(EncodeSlice(slice)) : JsValue();
}

Js<"Slice"> Parse(Js<"CheckedSlice"> value) {
  Slice slice;
  return Load(value, &slice) ? SliceToJs(slice) : JsValue();
}

Js<"string"> Print(Js<"CheckedSlice"> value) {
  Slice slice;
  return Load(value, &slice) ? Text(FormatSlice(slice)) : JsValue();
}

Js<"ResolvedSlice"> ResolveForShape(Js<"CheckedSlice"> slice, Js<"number[]"> sizes) {
  const Shape shape = ShapeFromJs(sizes);
  uint64_t count = 0;
  ResolvedSlice resolved;
  if (!Succeeded(CountElements(shape, &count)) ||
      !Succeeded(ResolveSliceFromJs(slice, shape, &resolved)) ||
      !Succeeded(RequireNoSteps(resolved))) {
    return {};
  }
  const Slice& box = resolved.box;
  const bool takes_nothing = std::ranges::find(box, 0, &Extent::length) != box.end();
  return Object({{"slice", takes_nothing ? JsValue::null() : SliceToJs(box)},
                 {"shape", ShapeToJs(resolved.shape)}});
}

Js<"Slice | null"> Overlap(Js<"CheckedSlice"> first, Js<"CheckedSlice"> second) {
  Slice a;
  Slice b;
  if (!Load(first, &a) || !Load(second, &b)) return {};
  const auto both = Intersect(a, b);
  return both ? SliceToJs(*both) : JsValue::null();
}

Js<"Tensor"> Join(Js<"number[]"> shape, Js<"CheckedSlice[]"> places, Js<"Checked[]"> tensors) {
  std::vector<Slice> slices(LengthOf(places));
  for (size_t i = 0; i < slices.size(); ++i) {
    if (!Load(At(places, i), &slices[i])) return {};
  }
  std::vector<Tensor> parts;
  Tensor result;
  if (!LoadTensors(tensors, &parts)) return {};
  return PlainTensorToJs(Assemble(ShapeFromJs(shape), slices, parts, &result), result);
}

// @typescript
EMSCRIPTEN_BINDINGS(slices) {
  emscripten::function("decodeSlice", &Decode);
  emscripten::function("encodeSlice", &Encode);
  emscripten::function("parseSlice", &Parse);
  emscripten::function("formatSlice", &Print);
  emscripten::function("resolveSlice", &ResolveForShape);
  emscripten::function("intersectSlices", &Overlap);
  emscripten::function("assemble", &Join);
}

}  // namespace
}  // namespace tensorproto
