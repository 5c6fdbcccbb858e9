// The feature lists of a batch of SequenceExamples. Each step is a row of a Column.
#pragma once

#include <vector>

#include "formats/example/parse.h"
#include "listing/names.h"

namespace tensorproto::example {

class ListsParser {
 public:
  ListsParser(ExampleReader& records, const Schema& schema) : records_(records), schema_(schema) {}

  Status Start();
  Status AddRow(size_t row);
  Status Finish(std::vector<ColumnArrays>* arrays);

 private:
  struct List {
    Column column;
    std::vector<int32_t> step_splits{0};
    Stored found;  // In the current record.
  };

  Status AddSteps(List& list);
  Status AddStep(Column& column, ShortRange step);
  Status CheckStepsHoldNothing(Stored list);

  ExampleReader& records_;
  const Schema& schema_;
  Names names_;
  std::vector<List> lists_;
  std::vector<ShortRange> steps_;
  Budget budget_{kDefaultMaxBytes};
};

// Refuses a Feature that has a list, as one that a closed schema lacks.
Status CheckHoldsNothing(ExampleParser& record, Stored feature);

}  // namespace tensorproto::example
