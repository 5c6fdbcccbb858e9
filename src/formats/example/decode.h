// Decodes every feature of one Example or SequenceExample.
#pragma once

#include <cstdint>
#include <vector>

#include "formats/example/reader.h"

namespace tensorproto::example {

// The host reads these from the heap.
// @typescript
struct DecodedFeature {
  int32_t key_offset = 0;
  int32_t key_size = 0;
  int32_t kind = 0;  // A ListKind.
  Handle data = kNoHandle;
  Handle offsets = kNoHandle;  // Of the strings in `data`, unless it is just one.
  // -1, or for the name of a feature list, how many of the features that follow are its steps.
  int32_t steps = -1;
};

// Decodes the first of `records`, with repeated keys and all, and refuses any map after `last`.
// Without `copy`, the string of a list that has just one is a view of the input.
Status DecodeFeatures(ExampleReader& records, MapField last, bool copy,
                      std::vector<DecodedFeature>* features);

}  // namespace tensorproto::example
