// How a model's operations are wired to one another and to its weights. The converter renames what
// it converts, so this is what shows which weight of one model is which weight of another.
#pragma once

#include <map>

#include "checksums/crc32c.h"
#include "formats/tflite/list.h"
#include "formats/tflite/names.h"

namespace tensorproto::lite {

// Adds the wiring of a subgraph to `checksum`, and gives its biases by the positions of their
// tensors.
std::map<int32_t, Bias> TraceWiring(const Model& model, const Subgraph& subgraph,
                                    const UsedWeights& weights, Crc32c& checksum);

}  // namespace tensorproto::lite
