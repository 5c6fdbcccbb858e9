// Parses a batch of Examples into columns.
#pragma once

#include <span>
#include <vector>

#include "formats/example/column.h"
#include "formats/example/reader.h"

namespace tensorproto::example {

struct Schema {
  std::vector<FeatureSpec> features;  // With distinct names.
  // Whether anything that is in none of `features` is a fault. Otherwise it is passed over unread.
  bool is_closed = false;
};

// After a failure, `row` is the record at fault, or their number if it is the batch as a whole.
Status ParseBatch(ExampleReader& records, const Schema& schema, std::vector<ColumnArrays>* arrays,
                  size_t* row);

}  // namespace tensorproto::example
