// Notes which features some Examples have, and how long they are, to infer a schema from.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/example/reader.h"

namespace tensorproto::example {

// One name with one kind of list. Only the steps of a feature list are noted when they have none.
struct Sighting {
  std::string name;
  MapField map = MapField::kFeatures;
  ListKind kind = ListKind::kNone;
  size_t first_row = 0;
  size_t count = 0;  // Of records, or of steps.
  uint64_t shortest = UINT64_MAX;
  uint64_t longest = 0;
};

// Refuses any map after `last`. After a failure, `row` is the record at fault.
Status Survey(ExampleReader& records, MapField last, std::vector<Sighting>* sightings, size_t* row);

}  // namespace tensorproto::example
