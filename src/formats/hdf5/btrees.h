// The two kinds of B-tree. We want all that they hold, so they are walked and never searched.
#pragma once

#include <vector>

#include "formats/hdf5/file.h"

namespace tensorproto::hdf5 {

struct Leaf {
  Cursor key;
  uint64_t address;
};

Status ReadOldBTree(File& file, uint64_t address, uint64_t key_size, std::vector<Leaf>* leaves);

Status ReadBTree(File& file, uint64_t address, std::vector<Cursor>* records);

}  // namespace tensorproto::hdf5
