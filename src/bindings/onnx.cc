// What js/onnx/ calls.
// @import { Tensor } from "js/base/types.ts"
#include <emscripten/bind.h>

#include "bindings/bridge/convert.h"
#include "formats/onnx/tensor.h"

namespace tensorproto {
namespace {

Js<"Tensor"> Decode(Handle bytes, double size, int dtype, bool copy, bool strict,
                    double max_bytes) {
  Reader reader(bytes, Size(size));
  OnnxHeader header;
  if (!Succeeded(ReadOnnxHeader(MessageView(reader), &header))) return {};
  const DecodeOptions options{
      .dtype = FindDType(dtype), .copy = copy, .strict = strict, .max_bytes = Size(max_bytes)};
  Tensor tensor;
  Warnings warnings;
  const JsValue result = TensorToJs(
      DecodeOnnx(MessageView(reader), header, options, &tensor, warnings), tensor, warnings);
  if (!result.isUndefined()) Set(result, "name", Text(header.name));
  return result;
}

Handle Encode(Handle value, Js<"string"> name) {
  Tensor tensor;
  Handle bytes = kNoHandle;
  if (Succeeded(TensorFromJs(value, &tensor))) Succeeded(EncodeOnnx(tensor, TextOf(name), &bytes));
  return bytes;
}

// @typescript
EMSCRIPTEN_BINDINGS(onnx) {
  emscripten::function("decode", &Decode);
  emscripten::function("encode", &Encode);
}

}  // namespace
}  // namespace tensorproto
