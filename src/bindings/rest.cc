// What js/serving/rest.ts and js/messages/json-arrays.ts call.
// @import { Checked } from "js/base/check.ts"
// @import { Tensor } from "js/base/types.ts"
// @import { Entries } from "js/signatures/stored.ts"
#include "formats/serving/rest.h"

#include <emscripten/bind.h>

#include "bindings/bridge/convert.h"
#include "text/json_arrays.h"

namespace tensorproto {
namespace {

Js<"string"> WriteTensors(Js<"Entries<Checked>"> entries, bool by_row, bool is_named,
                          Js<"string"> before, Js<"string"> after) {
  std::vector<NamedTensor> tensors;
  std::string json = TextOf(before);
  const bool is_written =
      Succeeded(NamedTensorsFromJs(entries, "input", PlainTensorFromJs, &tensors)) &&
      Succeeded(WriteRestTensors(tensors, {by_row, is_named}, &json));
  return is_written ? Text(json.append(TextOf(after))) : JsValue();
}

Js<"Entries<Tensor>"> ReadResponse(Js<"Uint8Array"> bytes, Js<"string | undefined"> lone_name,
                                   Js<"Entries<number>"> dtypes, double max_bytes) {
  RestExpectation expected{.max_bytes = Size(max_bytes)};
  if (lone_name.isString()) expected.lone_name = TextOf(lone_name);
  for (size_t i = 0; i < LengthOf(dtypes); ++i) {
    const auto number = static_cast<int32_t>(IntegerOf(Get(At(dtypes, i), "value")));
    expected.dtypes[TextOf(Get(At(dtypes, i), "name"))] = FindDType(number);
  }
  Reader reader(HandleOf(bytes), LengthOf(bytes));
  std::vector<NamedTensor> outputs;
  if (!Succeeded(ReadRestResponse(reader, expected, &outputs))) return {};
  const JsValue entries = JsValue::array();
  for (const auto& [name, tensor] : outputs)
    Push(entries, Object({{"name", Text(name)}, {"value", PlainTensorToJs({}, tensor)}}));
  return entries;
}

Js<"Float64Array | undefined"> ReadNumbers(Js<"Uint8Array"> bytes) {
  Reader reader(HandleOf(bytes), LengthOf(bytes));
  return ValueOf(ReadNumberList(reader));
}

Js<"Uint8Array | undefined"> ReadBytes(Js<"Uint8Array"> base64) {
  Reader reader(HandleOf(base64), LengthOf(base64));
  return ValueOf(ReadBase64(reader));
}

// @typescript
EMSCRIPTEN_BINDINGS(rest) {
  emscripten::function("writeTensors", &WriteTensors);
  emscripten::function("readResponse", &ReadResponse);
  emscripten::function("readNumbers", &ReadNumbers);
  emscripten::function("readBase64", &ReadBytes);
}

}  // namespace
}  // namespace tensorproto
