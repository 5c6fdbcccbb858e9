#include "formats/serving/results.h"

#include "listing/proto_builder.h"
#include "tensorflow/serving/inference.pb.h"

namespace tensorproto {
namespace {

namespace tfs = tensorflow::serving;

// The field that has the classes of an example, or the regressions of all.
uint32_t ItemsOf(Form form) {
  if (form == Form::kRegressions) return tfs::RegressionResult::kRegressionsFieldNumber;
  return tfs::Classifications::kClassesFieldNumber;
}

uint32_t NumberOf(Form form) {
  if (form == Form::kRegressions) return tfs::Regression::kValueFieldNumber;
  return tfs::Class::kScoreFieldNumber;
}

int32_t DTypeOf(Form form) {
  return form == Form::kLabels ? tensorflow::DT_STRING : tensorflow::DT_FLOAT;
}

Status CountItems(MessageView list, Form form, int64_t* count) {
  return list.Each(ItemsOf(form), [count](MessageView /*item*/) {
    ++*count;
    return Status();
  });
}

Status ListItems(MessageView list, Form form, const char* name, Row place, Listing& listing) {
  int64_t count = 0;
  TP_TRY(CountItems(list, form, &count));
  place.name = listing.Intern(name);
  return listing.Add(place.With(Source::kOutput, list.range(), form), DTypeOf(form), {count});
}

Status WriteItem(Form form, MessageView item, ProtoBuilder& out) {
  if (form == Form::kLabels) {
    Range label;
    TP_TRY(item.Bytes(tfs::Class::kLabelFieldNumber, &label));
    out.Field(kStringVal, label);
    return {};
  }
  uint32_t bits = 0;
  Fields field = item.fields();
  while (field.Next()) {
    if (field.Is(NumberOf(form), WireType::kFixed32)) bits = field.value();
  }
  out.Field(kFloatVal, std::string_view(reinterpret_cast<const char*>(&bits), sizeof bits));
  return field.Finish();
}

}  // namespace

Status ListClassificationResult(MessageView result, Row place, Listing& listing) {
  place.index = -1;
  return result.Each(tfs::ClassificationResult::kClassificationsFieldNumber,
                     [&](MessageView classes) -> Status {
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
  TP_TRY(CountItems(list, form, &count));
  const auto write = [&](ProtoBuilder& out) {
    out.Header(DTypeOf(form), {count});
    return list.Each(ItemsOf(form), [&](MessageView item) { return WriteItem(form, item, out); });
  };
  return BuildProto(list.reader(), write, proto);
}

}  // namespace tensorproto
