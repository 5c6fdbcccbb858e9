// What js/core/tensor-maps.ts calls: the tensors of a message that another module reads or frames.
// @import { Checked } from "js/base/check.ts"
// @import { Tensor } from "js/base/types.ts"
// @import { Entries, Envelope, NamedRange } from "js/core/tensor-maps.ts"
#include <emscripten/bind.h>

#include "bindings/bridge/convert.h"
#include "core/tensor/decode.h"
#include "core/wire/named_ranges.h"

namespace tensorproto {
namespace {

Js<"Tensor[]"> DecodeRanges(Js<"Uint8Array"> bytes, Js<"NamedRange[]"> ranges, Js<"string"> noun,
                            bool copy, bool strict, double max_bytes) {
  Reader reader(HandleOf(bytes), LengthOf(bytes));
  Budget budget(Size(max_bytes));
  const JsValue tensors = JsValue::array();
  for (size_t i = 0, count = LengthOf(ranges); i < count; ++i) {
    const JsValue range = At(ranges, i);
    Tensor tensor;
    Warnings warnings;
    Status status = DecodeTensor(
        reader, {Size(NumberOf(Get(range, "offset"))), Size(NumberOf(Get(range, "size")))},
        {.copy = copy, .strict = strict}, budget, &tensor, warnings);
    if (!status.ok()) {
      Succeeded(InEntry(TextOf(noun).c_str(), TextOf(Get(range, "name")), std::move(status)));
      return {};
    }
    Push(tensors, TensorToJs({}, tensor, warnings));
  }
  return tensors;
}

Js<"Uint8Array<ArrayBuffer>"> EncodeMessage(Js<"Envelope"> given, Js<"Entries<Checked>"> entries,
                                            bool are_inputs, int storage) {
  const char* noun = are_inputs ? "input" : "output";
  const Envelope envelope{BytesOf(Get(given, "before")),
                          static_cast<uint32_t>(IntegerOf(Get(given, "mapField"))),
                          BytesOf(Get(given, "after"))};
  std::vector<NamedTensor> tensors;
  Handle message = kNoHandle;
  if (Succeeded(NamedTensorsFromJs(entries, noun, TensorFromJs, &tensors)))
    Succeeded(EncodeInEnvelope(envelope, tensors, noun, static_cast<Storage>(storage), &message));
  return ValueOf(message);
}

// @typescript
EMSCRIPTEN_BINDINGS(tensor_maps) {
  emscripten::function("decodeRanges", &DecodeRanges);
  emscripten::function("encodeInEnvelope", &EncodeMessage);
}

}  // namespace
}  // namespace tensorproto
