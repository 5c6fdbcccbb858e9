// What js/examples/ calls to parse and to encode.
// @import { Sighting } from "js/examples/survey.ts"
// @import { WholeColumn } from "js/examples/whole-columns.ts"
// @import { SentRows } from "js/generated/bindings/bridge/arguments.ts"
// @import { SentColumns, SentSchema } from "js/generated/bindings/bridge/example-arguments.ts"
#include <emscripten/bind.h>

#include <vector>

#include "bindings/bridge/convert.h"
#include "bindings/bridge/example_arguments.h"
#include "formats/example/decode.h"
#include "formats/example/gather.h"
#include "formats/example/parse.h"
#include "formats/example/survey.h"

namespace tensorproto::example {
namespace {

// The results of the last call that the host reads in place. They mean nothing to the next.
std::vector<DecodedFeature> decoded;
size_t failed_row = 0;

int FailedRow() { return static_cast<int>(failed_row); }

MapField LastMapOf(bool is_sequence) {
  return is_sequence ? MapField::kFeatureLists : MapField::kFeatures;
}

// Gives the address of the features. The one after the last has a `kind` of -1.
int Decode(Handle bytes, double size, bool is_sequence, bool copy) {
  const ShortRange whole{0, static_cast<uint32_t>(size)};
  ExampleReader record(bytes, whole.size, {&whole, 1});
  decoded.clear();
  if (!Succeeded(DecodeFeatures(record, LastMapOf(is_sequence), copy, &decoded))) decoded.clear();
  decoded.push_back({.kind = -1});
  return static_cast<int>(reinterpret_cast<uintptr_t>(decoded.data()));
}

std::vector<FeatureSpec> SpecsOf(const HostList<SentFeatureSpec>& list) {
  std::vector<FeatureSpec> specs;
  for (const SentFeatureSpec& sent : list.Read()) {
    FeatureSpec& spec = specs.emplace_back();
    spec.name = ReadText(sent.name);
    spec.dtype = FindDType(static_cast<int32_t>(sent.dtype));
    spec.form = static_cast<Form>(sent.form);
    spec.encoding = static_cast<Encoding>(sent.encoding);
    for (const double size : sent.shape.Read()) spec.shape.push_back(static_cast<int64_t>(size));
    for (const HostArray& bytes : sent.fallback.Read()) spec.fallback.push_back(ReadText(bytes));
    spec.padding = ReadText(sent.padding);
    spec.is_viewed = sent.is_viewed != 0;
  }
  return specs;
}

// Gives an Int32Array with a ColumnArrays for each feature, and then for each feature list.
Handle Parse(Sent<SentRows> rows, Sent<SentSchema> specs, bool is_sequence, bool is_closed) {
  const auto [bytes, sent_ranges] = Receive<SentRows>(rows);
  const auto [features, feature_lists] = Receive<SentSchema>(specs);
  const std::vector<ShortRange> ranges = sent_ranges.Read();
  const Schema schema{SpecsOf(features), SpecsOf(feature_lists), is_closed, LastMapOf(is_sequence)};
  ExampleReader records(bytes.handle(), bytes.size(), ranges);
  std::vector<ColumnArrays> columns;
  if (!Succeeded(ParseBatch(records, schema, &columns, &failed_row))) columns.clear();
  return AdoptItems(ArrayType::kInt32, columns);
}

Js<"Sighting[]"> SurveyRecords(Sent<SentRows> rows, bool is_sequence) {
  const auto [bytes, sent_ranges] = Receive<SentRows>(rows);
  const std::vector<ShortRange> ranges = sent_ranges.Read();
  ExampleReader records(bytes.handle(), bytes.size(), ranges);
  std::vector<Sighting> sightings;
  val list = val::array();
  if (!Succeeded(Survey(records, LastMapOf(is_sequence), &sightings, &failed_row))) return list;
  for (const Sighting& sighting : sightings) {
    const bool has_list = sighting.kind != ListKind::kNone;
    Push(list, Object({{"name", Text(sighting.name)},
                       {"isFeatureList", val(sighting.map == MapField::kFeatureLists)},
                       {"dtype", has_list ? Text(DTypeOf(sighting.kind).name) : val()},
                       {"firstRow", Number(sighting.first_row)},
                       {"count", Number(sighting.count)},
                       {"shortest", Number(sighting.shortest)},
                       {"longest", Number(sighting.longest)}}));
  }
  return list;
}

Js<"WholeColumn[]"> Gather(Sent<SentRows> rows) {
  const auto [bytes, sent_ranges] = Receive<SentRows>(rows);
  const std::vector<ShortRange> ranges = sent_ranges.Read();
  ExampleReader records(bytes.handle(), bytes.size(), ranges);
  std::vector<GatheredFeature> features;
  val list = val::array();
  if (!Succeeded(GatherFeatures(records, &features, &failed_row))) return list;
  for (const auto& [name, dtype, from, arrays] : features) {
    Push(list, Object({{"name", Text(name)},
                       {"dtype", Text(dtype->name)},
                       {"records", ValueOf(AdoptItems(ArrayType::kInt32, from))},
                       {"rowSplits", ValueOf(arrays.row_splits)},
                       {"data", ValueOf(arrays.data)},
                       {"offsets", ValueOf(arrays.offsets)}}));
  }
  return list;
}

std::vector<Values> ColumnsOf(const HostList<SentValues>& list) {
  const std::vector<SentValues> sent = list.Read();
  std::vector<Values> columns;
  columns.reserve(sent.size());
  for (const SentValues& each : sent) columns.push_back(ValuesOf(each));
  return columns;
}

// Writes where each record ends into the Uint32Array `ends`, if there is one.
Handle Encode(Sent<SentColumns> columns, double rows, Handle ends) {
  const std::vector<Values> features = ColumnsOf(Receive<SentColumns>(columns).features);
  Handle bytes = kNoHandle;
  std::vector<uint32_t> places;
  if (Succeeded(EncodeExamples(features, Size(rows), &bytes, &places)) && ends != kNoHandle) {
    host::Write(reinterpret_cast<const uint8_t*>(places.data()), ends,
                {0, places.size() * sizeof(uint32_t)});
  }
  return bytes;
}

Handle EncodeSequence(Sent<SentColumns> columns) {
  const auto [context, feature_lists] = Receive<SentColumns>(columns);
  std::vector<Sequence> sequences;
  for (const SentSequence& sent : feature_lists.Read()) {
    sequences.push_back({ReadText(sent.name), ColumnsOf(sent.steps)});
  }
  Handle bytes = kNoHandle;
  Succeeded(EncodeSequenceExample(ColumnsOf(context), sequences, &bytes));
  return bytes;
}

// @typescript
EMSCRIPTEN_BINDINGS(examples) {
  emscripten::function("failedRow", &FailedRow);
  emscripten::function("decode", &Decode);
  emscripten::function("parse", &Parse);
  emscripten::function("survey", &SurveyRecords);
  emscripten::function("gather", &Gather);
  emscripten::function("encode", &Encode);
  emscripten::function("encodeSequence", &EncodeSequence);
}

}  // namespace
}  // namespace tensorproto::example
