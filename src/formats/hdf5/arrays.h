// The two arrays that index chunks: one for datasets of a fixed size, and one for those that grow
// along one axis. Long stretches of either are split into pages, which need not all be written.
#pragma once

#include <vector>

#include "formats/hdf5/file.h"

namespace tensorproto::hdf5 {

struct ArrayElement {
  uint64_t index;
  Cursor bytes;
};

// These leave out the elements that have no chunk.
Status ReadFixedArray(File& file, uint64_t address, std::vector<ArrayElement>* elements);
Status ReadExtensibleArray(File& file, uint64_t address, std::vector<ArrayElement>* elements);

}  // namespace tensorproto::hdf5
