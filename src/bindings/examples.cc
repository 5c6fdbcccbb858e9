// What js/examples/ calls to parse and to encode.
// @import { Sighting } from "js/examples/survey.ts"
// @import { WholeColumn } from "js/examples/whole-columns.ts"
// @import { RecordBytes } from "js/records/rows.ts"
// @import { Checked } from "js/base/check.ts"
// @import { Tensor } from "js/base/types.ts"
// @import { HostSpec } from "js/examples/stored-spec.ts"
// @import { HostValues } from "js/examples/values.ts"
#include <emscripten/bind.h>

#include <vector>

#include "bindings/bridge/convert.h"
#include "bindings/bridge/example_arguments.h"
#include "formats/example/decode.h"
#include "formats/example/gather.h"
#include "formats/example/parse.h"
#include "formats/example/survey.h"
#include "ops/cast.h"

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

std::vector<FeatureSpec> SpecsOf(JsValue list) {
  std::vector<FeatureSpec> specs;
  for (size_t i = 0, count = LengthOf(list); i < count; ++i) {
    const JsValue given = At(list, i);
    FeatureSpec& spec = specs.emplace_back();
    spec.name = TextOf(Get(given, "name"));
    spec.dtype = FindDType(static_cast<int32_t>(IntegerOf(Get(given, "dtype"))));
    spec.form = static_cast<Form>(IntegerOf(Get(given, "form")));
    spec.encoding = static_cast<Encoding>(IntegerOf(Get(given, "encoding")));
    spec.shape = ShapeFromJs(Get(given, "shape"));
    const JsValue fallback = Get(given, "fallback");
    for (size_t item = 0, items = LengthOf(fallback); item < items; ++item) {
      spec.fallback.push_back(BytesOf(At(fallback, item)));
    }
    spec.padding = BytesOf(Get(given, "padding"));
    spec.is_viewed = Get(given, "isViewed").isTrue();
  }
  return specs;
}

// Gives an Int32Array with a ColumnArrays for each feature, and then for each feature list.
Handle Parse(Js<"RecordBytes"> rows, Js<"HostSpec[]"> features, Js<"HostSpec[]"> feature_lists,
             bool is_sequence, bool is_closed) {
  const auto [bytes, ranges] = HostRows(rows);
  const Schema schema{SpecsOf(features), SpecsOf(feature_lists), is_closed, LastMapOf(is_sequence)};
  ExampleReader records(bytes.handle, bytes.size, ranges);
  std::vector<ColumnArrays> columns;
  if (!Succeeded(ParseBatch(records, schema, &columns, &failed_row))) columns.clear();
  return AdoptItems(ArrayType::kInt32, columns);
}

Js<"Sighting[]"> SurveyRecords(Js<"RecordBytes"> rows, bool is_sequence) {
  const auto [bytes, ranges] = HostRows(rows);
  ExampleReader records(bytes.handle, bytes.size, ranges);
  std::vector<Sighting> sightings;
  JsValue list = JsValue::array();
  if (!Succeeded(Survey(records, LastMapOf(is_sequence), &sightings, &failed_row))) return list;
  for (const Sighting& sighting : sightings) {
    const bool has_list = sighting.kind != ListKind::kNone;
    Push(list, Object({{"name", Text(sighting.name)},
                       {"isFeatureList", JsValue(sighting.map == MapField::kFeatureLists)},
                       {"dtype", has_list ? Text(DTypeOf(sighting.kind).name) : JsValue()},
                       {"firstRow", Number(sighting.first_row)},
                       {"count", Number(sighting.count)},
                       {"shortest", Number(sighting.shortest)},
                       {"longest", Number(sighting.longest)}}));
  }
  return list;
}

Js<"WholeColumn[]"> Gather(Js<"RecordBytes"> rows) {
  const auto [bytes, ranges] = HostRows(rows);
  ExampleReader records(bytes.handle, bytes.size, ranges);
  std::vector<GatheredFeature> features;
  JsValue list = JsValue::array();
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

// This is the core's cast. Having it here spares a page that reads Examples a second module.
Js<"Tensor"> Convert(Js<"Checked"> given, int dtype) {
  Tensor tensor;
  Tensor result;
  if (!LoadTensor(given, &tensor)) return {};
  return PlainTensorToJs(Cast(tensor, *FindDType(dtype), Overflow::kRefuse, &result), result);
}

std::vector<Values> ColumnsOf(JsValue list) {
  const size_t count = LengthOf(list);
  std::vector<Values> columns;
  columns.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    const JsValue column = At(list, i);
    columns.emplace_back(ValuesOf(column)).name = TextOf(Get(column, "name"));
  }
  return columns;
}

// Writes where each record ends into the Uint32Array `ends`, if there is one.
Js<"Uint8Array<ArrayBuffer>"> Encode(Js<"HostValues[]"> columns, double rows,
                                     Js<"Uint32Array | undefined"> ends) {
  Handle bytes = kNoHandle;
  std::vector<uint32_t> places;
  if (Succeeded(EncodeExamples(ColumnsOf(columns), Size(rows), &bytes, &places)) &&
      !ends.isUndefined()) {
    host::Write(reinterpret_cast<const uint8_t*>(places.data()), HandleOf(ends),
                {0, places.size() * sizeof(uint32_t)});
  }
  return ValueOf(bytes);
}

Js<"Uint8Array<ArrayBuffer>"> EncodeSequence(
    Js<"HostValues[]"> context, Js<"{ name: string; steps: HostValues[] }[]"> feature_lists) {
  std::vector<Sequence> sequences;
  for (size_t i = 0, count = LengthOf(feature_lists); i < count; ++i) {
    const JsValue list = At(feature_lists, i);
    sequences.push_back({TextOf(Get(list, "name")), ColumnsOf(Get(list, "steps"))});
  }
  Handle bytes = kNoHandle;
  Succeeded(EncodeSequenceExample(ColumnsOf(context), sequences, &bytes));
  return ValueOf(bytes);
}

// @typescript
EMSCRIPTEN_BINDINGS(examples) {
  emscripten::function("failedRow", &FailedRow);
  emscripten::function("decode", &Decode);
  emscripten::function("parse", &Parse);
  emscripten::function("survey", &SurveyRecords);
  emscripten::function("gather", &Gather);
  emscripten::function("convert", &Convert);
  emscripten::function("encode", &Encode);
  emscripten::function("encodeSequence", &EncodeSequence);
}

}  // namespace
}  // namespace tensorproto::example
