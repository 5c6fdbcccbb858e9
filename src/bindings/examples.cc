// What js/examples/ calls.
// @import { Sighting } from "js/examples/infer.ts"
#include <emscripten/bind.h>

#include <vector>

#include "bindings/arguments.h"
#include "bindings/convert.h"
#include "formats/example/decode.h"
#include "formats/example/encode.h"
#include "formats/example/parse.h"
#include "formats/example/survey.h"

namespace tensorproto::example {
namespace {

// The results of the last call that the host reads in place. They mean nothing to the next.
std::vector<DecodedFeature> decoded;
size_t failed_row = 0;
bool has_skipped = false;

int FailedRow() { return static_cast<int>(failed_row); }
bool HasSkipped() { return has_skipped; }

// Gives the address of the features. The one after the last has a `kind` of -1.
int Decode(Handle bytes, double size, bool is_sequence, bool copy) {
  const ShortRange whole{0, static_cast<uint32_t>(size)};
  ExampleReader record(bytes, whole.size, {&whole, 1});
  decoded.clear();
  const MapField last = is_sequence ? MapField::kFeatureLists : MapField::kFeatures;
  if (!Succeeded(DecodeFeatures(record, last, copy, &decoded))) decoded.clear();
  has_skipped = record.has_skipped();
  decoded.push_back({.kind = -1});
  return static_cast<int>(reinterpret_cast<uintptr_t>(decoded.data()));
}

FeatureSpec NextSpec(Arguments& arguments) {
  FeatureSpec spec;
  spec.name = arguments.NextBytes();
  spec.dtype = FindDType(static_cast<int32_t>(arguments.NextInteger()));
  spec.form = static_cast<Form>(arguments.NextInteger());
  spec.encoding = static_cast<Encoding>(arguments.NextInteger());
  spec.shape.resize(arguments.NextInteger());
  for (int64_t& size : spec.shape) size = arguments.NextInteger();
  spec.fallback.resize(arguments.NextInteger());
  for (std::string& bytes : spec.fallback) bytes = arguments.NextBytes();
  return spec;
}

// Gives an Int32Array with the members of each ColumnArrays.
Handle Parse(Handle numbers, int count, bool is_closed) {
  Arguments arguments(numbers, count);
  const auto [bytes, size] = arguments.NextArray();
  const auto ranges = arguments.NextItems<ShortRange>();
  Schema schema{std::vector<FeatureSpec>(arguments.NextInteger()), is_closed};
  for (FeatureSpec& spec : schema.features) spec = NextSpec(arguments);
  ExampleReader records(bytes, size, ranges);
  std::vector<ColumnArrays> columns;
  if (!Succeeded(ParseBatch(records, schema, &columns, &failed_row))) columns.clear();
  return AdoptItems(ArrayType::kInt32, columns);
}

Js<"Sighting[]"> SurveyRecords(Handle numbers, int count) {
  Arguments arguments(numbers, count);
  const auto [bytes, size] = arguments.NextArray();
  const auto ranges = arguments.NextItems<ShortRange>();
  ExampleReader records(bytes, size, ranges);
  std::vector<Sighting> sightings;
  val list = val::array();
  if (!Succeeded(Survey(records, &sightings, &failed_row))) return list;
  for (const Sighting& sighting : sightings) {
    Push(list, Object({{"name", Text(sighting.name)},
                       {"dtype", Text(DTypeOf(sighting.kind).name)},
                       {"firstRow", Number(sighting.first_row)},
                       {"rows", Number(sighting.rows)},
                       {"shortest", Number(sighting.shortest)},
                       {"longest", Number(sighting.longest)}}));
  }
  return list;
}

std::vector<Values> NextColumns(Arguments& arguments) {
  std::vector<Values> columns(arguments.NextInteger());
  for (Values& values : columns) {
    values.name = arguments.NextBytes();
    values.dtype = FindDType(static_cast<int32_t>(arguments.NextInteger()));
    const Arguments::Array data = arguments.NextArray();
    values.data = data.handle;
    values.data_bytes = data.size;
    values.offsets = arguments.NextItems<int32_t>();
    values.strings.resize(arguments.NextInteger());
    for (Handle& string : values.strings) string = arguments.NextArray().handle;
    if (!values.strings.empty()) values.data_bytes = values.offsets.back();
    values.row_splits = arguments.NextItems<int32_t>();
    values.stride = arguments.NextInteger();
  }
  return columns;
}

KeyOrder OrderOf(bool is_sorted) { return is_sorted ? KeyOrder::kSorted : KeyOrder::kAsGiven; }

// Writes where each record ends into the Uint32Array `ends`, if there is one.
Handle Encode(Handle numbers, int count, double rows, bool is_sorted, Handle ends) {
  Arguments arguments(numbers, count);
  Handle bytes = kNoHandle;
  std::vector<uint32_t> places;
  if (Succeeded(EncodeExamples(NextColumns(arguments), Size(rows), OrderOf(is_sorted), &bytes,
                               &places)) &&
      ends != kNoHandle) {
    host::Write(reinterpret_cast<const uint8_t*>(places.data()), ends,
                {0, places.size() * sizeof(uint32_t)});
  }
  return bytes;
}

Handle EncodeSequence(Handle numbers, int count, bool is_sorted) {
  Arguments arguments(numbers, count);
  const std::vector<Values> context = NextColumns(arguments);
  std::vector<Sequence> sequences(arguments.NextInteger());
  for (Sequence& sequence : sequences) sequence = {arguments.NextBytes(), NextColumns(arguments)};
  Handle bytes = kNoHandle;
  Succeeded(EncodeSequenceExample(context, sequences, OrderOf(is_sorted), &bytes));
  return bytes;
}

// @typescript
EMSCRIPTEN_BINDINGS(examples) {
  emscripten::function("failedRow", &FailedRow);
  emscripten::function("hasSkipped", &HasSkipped);
  emscripten::function("decode", &Decode);
  emscripten::function("parse", &Parse);
  emscripten::function("survey", &SurveyRecords);
  emscripten::function("encode", &Encode);
  emscripten::function("encodeSequence", &EncodeSequence);
}

}  // namespace
}  // namespace tensorproto::example
