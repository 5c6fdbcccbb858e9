// Notes which features some Examples have, and how long they are, to infer a schema from.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/example/reader.h"

namespace tensorproto::example {

// One name with one kind of list.
struct Sighting {
  std::string name;
  ListKind kind = ListKind::kNone;
  size_t first_row = 0;
  size_t rows = 0;
  uint64_t shortest = UINT64_MAX;
  uint64_t longest = 0;
};

// After a failure, `row` is the record at fault.
Status Survey(ExampleReader& records, std::vector<Sighting>* sightings, size_t* row);

}  // namespace tensorproto::example
