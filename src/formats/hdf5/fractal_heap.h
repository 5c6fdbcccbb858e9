// Where an object keeps its links or its attributes once it has many.
#pragma once

#include <map>
#include <vector>

#include "formats/hdf5/file.h"

namespace tensorproto::hdf5 {

class FractalHeap {
 public:
  explicit FractalHeap(File& file) : file_(file) {}

  Status Open(uint64_t address);
  // `id` may have more bytes after it.
  Status Read(Cursor id, Cursor* object);

 private:
  Status ReadManaged(uint64_t offset, uint64_t size, Cursor* object);
  Status ReadHuge(Cursor id, Cursor* object);
  Status ReadDirectBlock(uint64_t address, uint64_t size, Cursor* block);
  Status ReadIndirectBlock(uint64_t address, uint64_t rows, Cursor* entries);
  // The signature, version, heap's address and own offset that each block starts with.
  uint64_t prefix_size() const { return 5 + file_.widths().address + offset_width_; }

  File& file_;
  uint64_t id_size_ = 0;
  size_t offset_width_ = 0;
  size_t length_width_ = 0;
  bool has_block_checksums_ = false;
  uint64_t columns_ = 0;
  uint64_t first_block_size_ = 0;
  uint64_t max_direct_size_ = 0;
  uint64_t root_ = kNoAddress;
  uint64_t root_rows_ = 0;
  uint64_t huge_tree_ = kNoAddress;
  std::map<uint64_t, Range> huge_objects_;  // By their numbers.
  std::map<uint64_t, Cursor> blocks_;       // By their addresses.
};

}  // namespace tensorproto::hdf5
