// Gathers every feature of some records, with no schema known beforehand. A feature's column has
// rows only for the records that have it, so the work does not grow with the features that a record
// lacks.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/example/column.h"
#include "formats/example/reader.h"

namespace tensorproto::example {

struct GatheredFeature {
  std::string name;
  const DType* dtype;
  // The record that each row of the column comes from.
  std::vector<int32_t> records;
  ColumnArrays arrays;
};

// A feature without a list counts as missing. After a failure, `row` is the record at fault.
Status GatherFeatures(ExampleReader& records, std::vector<GatheredFeature>* features, size_t* row);

}  // namespace tensorproto::example
