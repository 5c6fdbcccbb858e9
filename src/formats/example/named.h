// A map of an Example with its names copied out, for those who go through all of it.
#pragma once

#include <string>
#include <vector>

#include "formats/example/reader.h"

namespace tensorproto::example {

struct Named {
  std::string name;
  Stored value;
};

// Gives each name once, where it first occurs, with its last value. It refuses a record that is
// neither an Example nor a SequenceExample.
Status ReadNamed(ExampleParser& record, MapField field, std::vector<Named>* map);

}  // namespace tensorproto::example
