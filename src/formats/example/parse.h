// Parses a batch of Examples or SequenceExamples into columns.
#pragma once

#include <span>
#include <vector>

#include "formats/example/column.h"
#include "formats/example/reader.h"

namespace tensorproto::example {

struct Schema {
  // The names within each of these are distinct.
  std::vector<FeatureSpec> features;
  // Each describes one step, and is fixed or ragged.
  std::vector<FeatureSpec> feature_lists;
  // Whether anything that the schema lacks is a fault. Otherwise it is passed over unread.
  bool is_closed = false;
  // kFeatureLists for SequenceExamples.
  MapField last = MapField::kFeatures;
};

// Gives the arrays of each feature, and then of each feature list. After a failure, `row` is the
// record at fault, or their number if it is the batch as a whole.
Status ParseBatch(ExampleReader& records, const Schema& schema, std::vector<ColumnArrays>* arrays,
                  size_t* row);

}  // namespace tensorproto::example
