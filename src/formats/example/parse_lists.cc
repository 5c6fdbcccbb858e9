#include "formats/example/parse_lists.h"

#include <utility>

namespace tensorproto::example {
namespace {

[[gnu::noinline]] Status InStep(size_t step, Status failure) {
  failure.error().message = Format("step {}: {}", {step, failure.error().message});
  return failure;
}

}  // namespace

Status CheckHoldsNothing(ExampleParser& record, Stored feature) {
  TP_TRY(record.ReadList(feature));
  if (record.kind() == ListKind::kNone) return {};
  return Fail(Code::kDataLoss, "expected no such feature, found {}", {Describe(record.kind())});
}

Status ListsParser::Start() {
  constexpr size_t kLikelySteps = 16;
  lists_.reserve(schema_.feature_lists.size());
  for (const FeatureSpec& spec : schema_.feature_lists) {
    TP_TRY(CheckKey(spec.name));
    uint64_t elements = 0;
    TP_TRY(InFeature(spec.name, CountElements(spec.shape, &elements)));
    names_.Add(spec.name);
    lists_.push_back({Column(spec, kLikelySteps * records_.count())});
  }
  return {};
}

Status ListsParser::AddRow(size_t row) {
  records_.Select(row);
  TP_TRY(records_.ReadMap(MapField::kFeatureLists));
  for (const Entry& entry : records_.entries()) {
    const int32_t index = names_.Find(records_.Key(entry));
    if (index != Names::kAbsent) {
      lists_[index].found = entry.value;
    } else if (schema_.is_closed) {
      Status status = CheckStepsHoldNothing(entry.value);
      if (!status.ok()) return InFeature(records_.Key(entry), std::move(status));
    }
  }
  for (List& list : lists_) TP_TRY(InFeature(list.column.spec().name, AddSteps(list)));
  return {};
}

Status ListsParser::Finish(std::vector<ColumnArrays>* arrays) {
  for (List& list : lists_) {
    Status status = list.column.FinishSteps(list.step_splits, budget_, &arrays->emplace_back());
    TP_TRY(InFeature(list.column.spec().name, std::move(status)));
  }
  return {};
}

Status ListsParser::AddSteps(List& list) {
  Stored rest = std::exchange(list.found, {});
  const bool is_in_heap = records_.bytes() != nullptr && !rest.is_in_parts;
  const size_t first = is_in_heap ? list.column.AddShortSteps(records_.bytes(), &rest.range) : 0;
  steps_.clear();
  if (rest.range.size != 0) TP_TRY(records_.ReadSteps(rest, &steps_));
  const size_t count = steps_.size();
  for (size_t done = 0; done < count; ++done) {
    if (records_.bytes() != nullptr) {
      done += list.column.AddShortRows(records_.bytes(), &steps_[done], 1, count - done);
      if (done == count) break;
    }
    Status status = AddStep(list.column, steps_[done]);
    if (!status.ok()) return InStep(first + done, std::move(status));
  }
  // A step takes two bytes at the least, and the records are under 4 GiB.
  list.step_splits.push_back(static_cast<int32_t>(list.step_splits.back() + first + count));
  return {};
}

Status ListsParser::AddStep(Column& column, ShortRange step) {
  TP_TRY(records_.ReadList({step}));
  return column.Add(records_, budget_);
}

Status ListsParser::CheckStepsHoldNothing(Stored list) {
  steps_.clear();
  TP_TRY(records_.ReadSteps(list, &steps_));
  for (const ShortRange step : steps_) TP_TRY(CheckHoldsNothing(records_, {step}));
  return {};
}

}  // namespace tensorproto::example
