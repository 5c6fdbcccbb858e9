// What js/serving/predict.ts calls, and the defaults in a model's signatures. These messages are
// nearly all tensors, and a module of their own would double the time that a small one takes.
// @import { Checked } from "js/base/check.ts"
// @import { Tensor } from "js/base/types.ts"
// @import { Entries, NamedRange } from "js/signatures/stored.ts"
// @import { ModelSpec, PredictRequest, PredictResponse } from "js/serving/types.ts"
#include "formats/serving/predict.h"

#include <emscripten/bind.h>

#include "bindings/bridge/serving_parts.h"
#include "core/tensor/decode.h"

namespace tensorproto {
namespace {

Direction DirectionOf(bool is_request) {
  return is_request ? Direction::kRequest : Direction::kResponse;
}

// Decodes tensors of one message, which share its budget.
struct NamedDecoder {
  Reader& reader;
  DecodeOptions options;
  Budget budget;

  // Gives undefined after a failure. `noun` is what an error calls the tensor.
  JsValue Decode(const char* noun, const NamedRange& named) {
    Tensor tensor;
    Warnings warnings;
    Status status = DecodeTensor(reader, named.value, options, budget, &tensor, warnings);
    return TensorToJs(InEntry(noun, named.name, std::move(status)), tensor, warnings);
  }
};

Js<"PredictRequest | PredictResponse"> DecodeMessage(Js<"Uint8Array"> bytes, double size,
                                                     bool is_request, bool copy, bool strict,
                                                     double max_bytes) {
  Reader reader(HandleOf(bytes), Size(size));
  const Direction direction = DirectionOf(is_request);
  PredictOutline outline;
  if (!Succeeded(OutlinePredict(reader, {0, reader.size()}, direction, &outline))) return {};
  NamedDecoder decoder{reader, {.copy = copy, .strict = strict}, Budget(Size(max_bytes))};
  const JsValue tensors = Object({});
  for (const NamedRange& named : outline.tensors.list()) {
    const JsValue tensor = decoder.Decode(NounOf(direction), named);
    if (tensor.isUndefined()) return {};
    SetEntry(tensors, named.name, tensor);
  }
  const JsValue message = ModelSpecToJs(outline.spec);
  Set(message, is_request ? Literal("inputs") : Literal("outputs"), tensors);
  if (!is_request) return message;
  const JsValue filter = JsValue::array();
  for (const std::string& name : outline.output_filter) Push(filter, Text(name));
  Set(message, "outputFilter", filter);
  return message;
}

// Only a request has a filter.
Js<"Uint8Array<ArrayBuffer>"> EncodeMessage(Js<"ModelSpec"> spec, Js<"Entries<Checked>"> entries,
                                            Js<"string[] | undefined"> filter, int storage) {
  const Direction direction = DirectionOf(!filter.isUndefined());
  PredictMessage message{.spec = ModelSpecFromJs(spec)};
  if (direction == Direction::kRequest)
    message.output_filter = std::vector<std::string>(LengthOf(filter));
  for (size_t i = 0; i < message.output_filter.size(); ++i)
    message.output_filter[i] = TextOf(At(filter, i));
  Handle bytes = kNoHandle;
  if (Succeeded(NamedTensorsFromJs(entries, NounOf(direction), TensorFromJs, &message.tensors)))
    Succeeded(EncodePredict(message, direction, static_cast<Storage>(storage), &bytes));
  return ValueOf(bytes);
}

Js<"Tensor[]"> DecodeDefaults(Js<"Uint8Array"> bytes, Js<"NamedRange[]"> ranges, bool copy,
                              bool strict, double max_bytes) {
  Reader reader(HandleOf(bytes), LengthOf(bytes));
  NamedDecoder decoder{reader, {.copy = copy, .strict = strict}, Budget(Size(max_bytes))};
  const JsValue tensors = JsValue::array();
  for (size_t i = 0, count = LengthOf(ranges); i < count; ++i) {
    const JsValue given = At(ranges, i);
    const Range range{Size(NumberOf(Get(given, "offset"))), Size(NumberOf(Get(given, "size")))};
    const JsValue tensor = decoder.Decode("default", {TextOf(Get(given, "name")), range});
    if (tensor.isUndefined()) return {};
    Push(tensors, tensor);
  }
  return tensors;
}

// @typescript
EMSCRIPTEN_BINDINGS(predict) {
  emscripten::function("decodePredict", &DecodeMessage);
  emscripten::function("encodePredict", &EncodeMessage);
  emscripten::function("decodeDefaults", &DecodeDefaults);
}

}  // namespace
}  // namespace tensorproto
