#include "formats/serving/results.h"

#include "formats/common/proto_builder.h"

namespace tensorproto {
namespace {

// Each of these messages is only a list in field 1: of classifications, classes or regressions.
constexpr uint32_t kItems = 1;
constexpr uint32_t kLabel = 1, kScore = 2;  // Of a Class.
constexpr uint32_t kValue = 1;              // Of a Regression.

int32_t DTypeOf(Form form) {
  return form == Form::kLabels ? tensorflow::DT_STRING : tensorflow::DT_FLOAT;
}

Status CountItems(MessageView list, int64_t* count) {
  return list.Each(kItems, [count](MessageView /*item*/) {
    ++*count;
    return Status();
  });
}

Status ListItems(MessageView list, Form form, const char* name, Row place, Listing& listing) {
  int64_t count = 0;
  TP_TRY(CountItems(list, &count));
  place.name = listing.Intern(name);
  return listing.Add(place.With(Source::kOutput, list.range(), form), DTypeOf(form), {count});
}

Status WriteItem(Form form, MessageView item, ProtoBuilder& out) {
  if (form == Form::kLabels) {
    Range label;
    TP_TRY(item.Bytes(kLabel, &label));
    out.Field(kStringVal, label);
    return {};
  }
  uint32_t bits = 0;
  Fields field = item.fields();
  while (field.Next()) {
    if (field.Is(form == Form::kScores ? kScore : kValue, WireType::kFixed32)) bits = field.value();
  }
  out.Field(kFloatVal, std::string_view(reinterpret_cast<const char*>(&bits), sizeof bits));
  return field.Finish();
}

}  // namespace

Status ListClassificationResult(MessageView result, Row place, Listing& listing) {
  place.index = -1;
  return result.Each(kItems, [&](MessageView classes) -> Status {
    ++place.index;
    TP_TRY(ListItems(classes, Form::kLabels, "classes", place, listing));
    return ListItems(classes, Form::kScores, "scores", place, listing);
  });
}

Status ListRegressionResult(MessageView result, Row place, Listing& listing) {
  return ListItems(result, Form::kRegressions, "outputs", place, listing);
}

Status ResultsToProto(Form form, MessageView list, Handle* proto) {
  int64_t count = 0;
  TP_TRY(CountItems(list, &count));
  const auto write = [&](ProtoBuilder& out) {
    out.Header(DTypeOf(form), {count});
    return list.Each(kItems, [&](MessageView item) { return WriteItem(form, item, out); });
  };
  return BuildProto(list.reader(), write, proto);
}

}  // namespace tensorproto
