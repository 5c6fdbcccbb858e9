// Strings, and the other elements whose lengths vary.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "formats/hdf5/file.h"
#include "formats/hdf5/types.h"

namespace tensorproto::hdf5 {

class ItemReader {
 public:
  explicit ItemReader(File& file) : file_(file) {}

  // Adds the bytes of each stored element: without its padding, or from the global heap.
  Status Read(const Type& type, std::string_view elements, std::vector<std::string_view>* items);

 private:
  using Collection = std::map<uint64_t, std::string_view>;

  Status ReadCollection(uint64_t address, Collection* collection);
  Status ReadFromHeap(const Type& type, Cursor reference, std::string_view* item);

  File& file_;
  std::map<uint64_t, Collection> collections_;  // By their addresses.
};

}  // namespace tensorproto::hdf5
