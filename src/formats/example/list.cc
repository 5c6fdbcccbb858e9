#include "formats/example/list.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "formats/example/named.h"
#include "formats/example/reader.h"
#include "formats/tensor/list.h"
#include "listing/proto_builder.h"
#include "tensorflow/serving/inference.pb.h"

namespace tensorproto {
namespace {

using example::ExampleParser;
using example::ListKind;
using example::LoneExample;
using example::MapField;
using example::Named;
using example::Stored;

// It has no tensor to list, but two files may differ in it.
Status AddEmpty(const std::string& name, const Row& place, Listing& listing) {
  Crc32c where;
  for (const double number : {place.record, place.step, place.index})
    where.Add(&number, sizeof number);
  listing.AddUnlisted("features without a list", where.Add(name.data(), name.size()));
  return {};
}

Status ReadWholeList(ExampleParser& record, Stored feature) {
  TP_TRY(record.ReadList(feature));
  return record.CheckPieces();
}

Shape ShapeOfList(ExampleParser& record) { return {static_cast<int64_t>(record.CountValues())}; }

bool HoldsTensor(ExampleParser& record, ShortRange string) {
  return IsPlainlyTensor({record.reader(), record.RangeOf(string)});
}

Status ListFeature(ExampleParser& record, const Named& feature, Row place, Listing& listing) {
  const Range range = record.RangeOf(feature.value.range);
  // A row points at one message. Protobuf would merge the two, which no writer relies on.
  if (feature.value.is_in_parts) {
    return FailAt(Code::kUnsupported, range.offset,
                  "expected one value in a map entry, found a second");
  }
  const Row row = place.With(Source::kFeature, range, Form::kFeature);
  if (Status status = ReadWholeList(record, feature.value); !status.ok()) {
    return listing.AddBroken(row, std::move(status));
  }
  if (record.kind() == ListKind::kNone) return AddEmpty(feature.name, place, listing);
  TP_TRY(listing.Add(row, DTypeOf(record.kind()).number, ShapeOfList(record)));
  // In a list of Examples, the index is taken.
  if (record.kind() != ListKind::kBytes || !std::isnan(place.index)) return {};
  place.index = -1;
  for (const ShortRange string : record.pieces()) {
    ++place.index;
    if (!HoldsTensor(record, string)) continue;
    TP_TRY(
        listing.AddProto(record.reader(), place.With(Source::kEmbedded, record.RangeOf(string))));
  }
  return {};
}

Status ListSteps(ExampleParser& record, const Named& list, Row place, Listing& listing) {
  std::vector<ShortRange> steps;
  TP_TRY(record.ReadSteps(list.value, &steps));
  place.step = -1;
  Named feature{list.name};
  for (const ShortRange step : steps) {
    ++place.step;
    feature.value = {step};
    TP_TRY(ListFeature(record, feature, place, listing));
  }
  return steps.empty() ? AddEmpty(list.name, place, listing) : Status();
}

}  // namespace

Status ListExample(MessageView example, Row place, Listing& listing) {
  LoneExample record(example.reader());
  TP_TRY(record.Load(example.range()));
  std::vector<Named> map;
  for (const MapField field : {MapField::kFeatures, MapField::kFeatureLists}) {
    TP_TRY(ReadNamed(record, field, &map));
    // Writers put a map's entries in any order, and often in another one for each record.
    std::ranges::sort(map, {}, &Named::name);
    const auto list = field == MapField::kFeatures ? ListFeature : ListSteps;
    for (const Named& each : map) {
      place.name = listing.Intern(each.name);
      TP_TRY(list(record, each, place, listing));
    }
  }
  return {};
}

Status ListExampleList(MessageView list, Row place, Listing& listing) {
  using Ranking = tensorflow::serving::ExampleListWithContext;
  TP_TRY(list.Each(Ranking::kContextFieldNumber,
                   [&](MessageView context) { return ListExample(context, place, listing); }));
  place.index = -1;
  return list.Each(Ranking::kExamplesFieldNumber, [&](MessageView example) {
    ++place.index;
    const size_t before = listing.rows().size();
    Status status = ListExample(example, place, listing);
    if (listing.rows().size() == before) {
      listing.AddUnlisted("empty examples", Crc32c().Add(&place.record, sizeof place.record));
    }
    return status;
  });
}

Status FeatureToProto(MessageView feature, Handle* proto) {
  LoneExample record(feature.reader());
  TP_TRY(record.Load(feature.range()));
  TP_TRY(ReadWholeList(record, {{0, static_cast<uint32_t>(feature.range().size)}}));
  if (record.kind() == ListKind::kNone) {
    return Fail(Code::kMalformed, "expected a list, found none");
  }
  const DType& dtype = DTypeOf(record.kind());
  const Shape shape = ShapeOfList(record);
  const auto write = [&](ProtoBuilder& out) {
    out.Header(dtype.number, shape);
    // A lone number is also a packed run of one.
    for (const ShortRange piece : record.pieces()) out.Field(dtype.field, record.RangeOf(piece));
    return Status();
  };
  return BuildProto(feature.reader(), write, proto);
}

}  // namespace tensorproto
