// What js/examples/ calls to read and write JSON.
// @import { ConvertedLines, LineFeature, SurveyedLines } from "js/examples/line-converter.ts"
// @import { RecordBytes } from "js/records/rows.ts"
// @import { HostValues } from "js/examples/values.ts"
#include "formats/jsonl/lines.h"

#include <emscripten/bind.h>

#include "bindings/bridge/convert.h"
#include "bindings/bridge/example_arguments.h"
#include "formats/jsonl/print.h"

namespace tensorproto::jsonl {
namespace {

void AddFeatures(JsValue list, LineFeatures& features) {
  for (size_t i = 0, count = LengthOf(list); i < count; ++i) {
    const JsValue known = At(list, i);
    const MapField map =
        Get(known, "isFeatureList").isTrue() ? MapField::kFeatureLists : MapField::kFeatures;
    const std::string padded = TextOf(Get(known, "name")).append(Names::kVector, '\0');
    LineFeature& feature = features.Find(map, {padded.data(), padded.size() - Names::kVector});
    feature.kind = static_cast<ListKind>(IntegerOf(Get(known, "kind")));
    feature.ground = static_cast<Ground>(IntegerOf(Get(known, "ground")));
    feature.elements = IntegerOf(Get(known, "elements"));
    feature.is_fixed = Get(known, "isFixed").isTrue();
  }
}

Js<"SurveyedLines"> Survey(Js<"Uint8Array"> lines, Js<"LineFeature[]"> known) {
  Reader text(HandleOf(lines), LengthOf(lines));
  LineFeatures features;
  AddFeatures(known, features);
  const bool is_sound = SurveyLines(text, features);
  const JsValue changed = JsValue::array();
  for (const LineFeature& feature : features.list()) {
    if (!feature.has_changed) continue;
    Push(changed, Object({{"name", Text(feature.name)},
                          {"isFeatureList", JsValue(feature.map == MapField::kFeatureLists)},
                          {"kind", Number(static_cast<int>(feature.kind))},
                          {"ground", Number(static_cast<int>(feature.ground))}}));
  }
  return Object({{"changed", changed}, {"isSound", JsValue(is_sound)}});
}

// A fault is part of the result, since the records before it count.
Js<"ConvertedLines"> Convert(Js<"Uint8Array"> lines, Js<"LineFeature[]"> known) {
  Reader text(HandleOf(lines), LengthOf(lines));
  LineFeatures features;
  AddFeatures(known, features);
  ConvertedLines converted;
  const Status status = ConvertLines(text, features, &converted);
  const JsValue losses = JsValue::array();
  for (const Loss& loss : converted.losses) {
    Push(losses, Object({{"name", Text(loss.feature->name)},
                         {"line", Number(loss.line)},
                         {"number", Text(loss.number)},
                         {"isInteger", JsValue(loss.is_integer)}}));
  }
  return Object({{"bytes", ValueOf(converted.bytes)},
                 {"offsets", ValueOf(AdoptItems(ArrayType::kUint32, converted.offsets))},
                 {"lineBreaks", Number(converted.line_breaks)},
                 {"losses", losses},
                 {"fault", status.ok() ? JsValue() : ErrorToJs(status.error())}});
}

// Gives a line for each record, with a line break between them.
Js<"string"> PrintRecords(Js<"RecordBytes"> rows) {
  const auto [bytes, ranges] = HostRows(rows);
  Reader reader(bytes.handle, bytes.size);
  std::string lines;
  for (const ShortRange range : ranges) {
    if (!lines.empty()) lines.push_back('\n');
    AppendRecord({reader, {range.offset, range.size}}, lines);
  }
  return Text(lines);
}

Js<"string"> PrintCells(Js<"HostValues"> column, bool is_list) {
  std::string lines;
  AppendCells(example::ValuesOf(column), is_list, lines);
  return Text(lines);
}

// @typescript
EMSCRIPTEN_BINDINGS(lines) {
  emscripten::function("surveyLines", &Survey);
  emscripten::function("convertLines", &Convert);
  emscripten::function("printRecords", &PrintRecords);
  emscripten::function("printCells", &PrintCells);
}

}  // namespace
}  // namespace tensorproto::jsonl
