// What js/examples/ calls to read and write JSON.
// @import { ConvertedLines, SurveyedLines } from "js/examples/line-converter.ts"
// @import { SentRows } from "js/generated/bindings/bridge/arguments.ts"
// @import { SentValues } from "js/generated/bindings/bridge/example-arguments.ts"
// @import { SentLines } from "js/generated/bindings/lines/lines.ts"
#include "bindings/lines/lines.h"

#include <emscripten/bind.h>

#include "bindings/bridge/convert.h"
#include "bindings/bridge/example_arguments.h"
#include "formats/jsonl/lines.h"
#include "formats/jsonl/print.h"

namespace tensorproto::jsonl {
namespace {

using example::SentValues;

void AddFeatures(const HostList<SentLineFeature>& list, LineFeatures& features) {
  for (const SentLineFeature& sent : list.Read()) {
    const MapField map = sent.is_feature_list != 0 ? MapField::kFeatureLists : MapField::kFeatures;
    const std::string padded = ReadText(sent.name).append(Names::kVector, '\0');
    LineFeature& feature = features.Find(map, {padded.data(), padded.size() - Names::kVector});
    feature.kind = static_cast<ListKind>(sent.kind);
    feature.ground = static_cast<Ground>(sent.ground);
    feature.elements = Size(sent.elements);
    feature.is_fixed = sent.is_fixed != 0;
  }
}

Js<"SurveyedLines"> Survey(Sent<SentLines> lines) {
  const auto [bytes, known] = Receive<SentLines>(lines);
  Reader text(bytes.handle(), bytes.size());
  LineFeatures features;
  AddFeatures(known, features);
  const bool is_sound = SurveyLines(text, features);
  const val changed = val::array();
  for (const LineFeature& feature : features.list()) {
    if (!feature.has_changed) continue;
    Push(changed, Object({{"name", Text(feature.name)},
                          {"isFeatureList", val(feature.map == MapField::kFeatureLists)},
                          {"kind", Number(static_cast<int>(feature.kind))},
                          {"ground", Number(static_cast<int>(feature.ground))}}));
  }
  return Object({{"changed", changed}, {"isSound", val(is_sound)}});
}

// A fault is part of the result, since the records before it count.
Js<"ConvertedLines"> Convert(Sent<SentLines> lines) {
  const auto [bytes, known] = Receive<SentLines>(lines);
  Reader text(bytes.handle(), bytes.size());
  LineFeatures features;
  AddFeatures(known, features);
  ConvertedLines converted;
  const Status status = ConvertLines(text, features, &converted);
  const val losses = val::array();
  for (const Loss& loss : converted.losses) {
    Push(losses, Object({{"name", Text(loss.feature->name)},
                         {"line", Number(loss.line)},
                         {"number", Text(loss.number)},
                         {"isInteger", val(loss.is_integer)}}));
  }
  return Object({{"bytes", ValueOf(converted.bytes)},
                 {"offsets", ValueOf(AdoptItems(ArrayType::kUint32, converted.offsets))},
                 {"lineBreaks", Number(converted.line_breaks)},
                 {"losses", losses},
                 {"fault", status.ok() ? val() : ErrorToJs(status.error())}});
}

// Gives a line for each record, with a line break between them.
Js<"string"> PrintRecords(Sent<SentRows> rows) {
  const auto [bytes, ranges] = Receive<SentRows>(rows);
  Reader reader(bytes.handle(), bytes.size());
  std::string lines;
  for (const ShortRange range : ranges.Read()) {
    if (!lines.empty()) lines.push_back('\n');
    AppendRecord({reader, {range.offset, range.size}}, lines);
  }
  return Text(lines);
}

Js<"string"> PrintCells(Sent<SentValues> column, bool is_list) {
  std::string lines;
  AppendCells(ValuesOf(Receive<SentValues>(column)), is_list, lines);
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
