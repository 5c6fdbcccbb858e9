// What js/slices.ts calls.
#include <emscripten/bind.h>

#include <vector>

#include "bindings/convert.h"
#include "tensor/cut.h"

namespace tensorproto {
namespace {

bool Load(const val& value, Slice* slice) { return Succeeded(SliceFromJs(value, slice)); }

val Decode(Handle bytes, double size) {
  Reader reader(bytes, Size(size));
  Slice slice;
  return Succeeded(DecodeSlice(reader, {0, reader.size()}, &slice)) ? SliceToJs(slice) : val();
}

val Encode(val value) {
  Slice slice;
  return Load(value, &slice) ? Bytes(EncodeSlice(slice)) : val();
}

val Parse(val value) {
  Slice slice;
  return Load(value, &slice) ? SliceToJs(slice) : val();
}

val Print(val value) {
  Slice slice;
  return Load(value, &slice) ? Text(FormatSlice(slice)) : val();
}

val ShapeOf(val value, val whole) {
  Slice slice;
  const Shape shape = ShapeFromJs(whole);
  Shape result;
  uint64_t count = 0;
  const bool fits = Load(value, &slice) && Succeeded(CountElements(shape, &count)) &&
                    Succeeded(SliceShape(slice, shape, &result));
  return fits ? ShapeToJs(result) : val();
}

val Overlap(val first, val second) {
  Slice a;
  Slice b;
  if (!Load(first, &a) || !Load(second, &b)) return {};
  const auto both = Intersect(a, b);
  return both ? SliceToJs(*both) : val::null();
}

Handle CutOut(Handle tensor_value, val slice_value) {
  Tensor tensor;
  Slice slice;
  Tensor result;
  if (!Succeeded(TensorFromJs(tensor_value, &tensor)) || !Load(slice_value, &slice))
    return kNoHandle;
  return TensorToJs(Cut(tensor, slice, &result), result);
}

Handle Join(val shape, val slice_values, val tensor_values) {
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

EMSCRIPTEN_BINDINGS(slices) {
  emscripten::function("decodeSlice", &Decode);
  emscripten::function("encodeSlice", &Encode);
  emscripten::function("parseSlice", &Parse);
  emscripten::function("formatSlice", &Print);
  emscripten::function("sliceShape", &ShapeOf);
  emscripten::function("intersectSlices", &Overlap);
  emscripten::function("slice", &CutOut);
  emscripten::function("assemble", &Join);
}

}  // namespace
}  // namespace tensorproto
