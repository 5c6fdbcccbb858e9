// What js/serving/predict.ts calls. The codec decodes and encodes the tensors of these messages.
// @import { Envelope } from "js/core/tensor-maps.ts"
// @import { PredictOutline } from "js/serving/predict.ts"
// @import { WireSpec } from "js/signatures/stored.ts"
#include "formats/serving/predict.h"

#include <emscripten/bind.h>

#include "bindings/bridge/serving_parts.h"

namespace tensorproto {
namespace {

Direction DirectionOf(bool is_request) {
  return is_request ? Direction::kRequest : Direction::kResponse;
}

Js<"PredictOutline"> Outline(Js<"Uint8Array"> bytes, bool is_request) {
  Reader reader(HandleOf(bytes), LengthOf(bytes));
  PredictOutline outline;
  if (!Succeeded(OutlinePredict(reader, {0, reader.size()}, DirectionOf(is_request), &outline)))
    return {};
  const JsValue filter = is_request ? JsValue::array() : JsValue();
  for (const std::string& name : outline.output_filter) Push(filter, Text(name));
  return Object({{"spec", ModelSpecToJs(outline.spec)},
                 {"tensors", RangesToJs(outline.tensors)},
                 {"outputFilter", filter}});
}

Js<"Envelope"> MakeEnvelope(bool is_request, Js<"WireSpec"> spec, Js<"string[]"> filter) {
  std::vector<std::string> names(LengthOf(filter));
  for (size_t i = 0; i < names.size(); ++i) names[i] = TextOf(At(filter, i));
  const Envelope envelope = PredictEnvelope(ModelSpecFromJs(spec), names, DirectionOf(is_request));
  const auto if_any = [](const std::string& part) {
    return part.empty() ? JsValue() : Bytes(part);
  };
  return Object({{"before", if_any(envelope.before)},
                 {"mapField", Number(envelope.map_field)},
                 {"after", if_any(envelope.after)}});
}

// @typescript
EMSCRIPTEN_BINDINGS(predict) {
  emscripten::function("outline", &Outline);
  emscripten::function("envelope", &MakeEnvelope);
}

}  // namespace
}  // namespace tensorproto
