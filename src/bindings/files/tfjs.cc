// What js/files/formats/tfjs/ calls.
// @import { Tensor } from "js/base/types.ts"
#include <emscripten/bind.h>

#include "bindings/bridge/listing.h"
#include "formats/tfjs/weights.h"

namespace tensorproto {
namespace {

Js<"Tensor"> DequantizeTensor(Handle tensor, double scale, double min, int dtype) {
  Tensor stored;
  Tensor result;
  if (!Succeeded(TensorFromJs(tensor, &stored))) return {};
  return TensorToJs(Dequantize(stored, scale, min, *FindDType(dtype), &result), result);
}

Js<"{ size: number; left: number }"> PassStrings(Handle bytes, double size, double count) {
  Reader stored(bytes, Size(size));
  uint64_t left = Size(count);
  const uint64_t passed = PassTfjsStrings(stored, &left);
  return Object({{"size", Number(passed)}, {"left", Number(left)}});
}

Handle StringsToProto(Handle bytes, double size, Js<"number[]"> shape) {
  Reader stored(bytes, Size(size));
  return ArrayFrom(
      [&](Handle* proto) { return TfjsStringsToProto(stored, ShapeFromJs(shape), proto); });
}

Handle WriteStrings(Handle tensor) {
  return ArrayFrom([&](Handle* stored) -> Status {
    Tensor strings;
    TP_TRY(TensorFromJs(tensor, &strings));
    return WriteTfjsStrings(strings, stored);
  });
}

// @typescript
EMSCRIPTEN_BINDINGS(tfjs) {
  emscripten::function("dequantize", &DequantizeTensor);
  emscripten::function("passTfjsStrings", &PassStrings);
  emscripten::function("tfjsStringsToProto", &StringsToProto);
  emscripten::function("writeTfjsStrings", &WriteStrings);
}

}  // namespace
}  // namespace tensorproto
