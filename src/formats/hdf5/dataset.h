// What a dataset's header says: what its values are, and where they lie.
#pragma once

#include <string>
#include <vector>

#include "formats/hdf5/header.h"
#include "formats/hdf5/types.h"

namespace tensorproto::hdf5 {

// @typescript LAYOUTS
enum class Layout : uint8_t {
  kCompact,
  kContiguous,
  kChunked,
  kUnwritten,
};

// @typescript FILTERS
enum class Filter : uint8_t {
  kDeflate,
  kShuffle,
  kFletcher32,
  kLzf,
};

// By their numbers in a layout message.
enum class ChunkIndex : uint8_t {
  kOldBTree,
  kSingle,
  kImplicit,
  kFixedArray,
  kExtensibleArray,
  kBTree,
};

// A chunk as its index has it.
struct StoredChunk {
  uint64_t address = kNoAddress;
  uint64_t size = 0;
  uint32_t skipped = 0;  // Has a bit for each filter that it did not go through.
};

struct Chunking {
  Shape shape;
  uint64_t size = 0;  // Of a chunk before the filters.
  std::vector<Filter> filters;
  bool filters_edges = true;  // Whether the chunks that reach past the dataset are filtered too.
  ChunkIndex index = ChunkIndex::kOldBTree;
  StoredChunk single;  // Of a dataset with one chunk, but for the address.
};

struct Dataset {
  Type type;
  Space space;
  std::string refusal;  // Why its values cannot be read, whatever their type. Else empty.
  Layout layout = Layout::kUnwritten;
  uint64_t address = kNoAddress;  // Of contiguous values, or of the index of chunks.
  uint64_t size = 0;              // Of contiguous values.
  std::string_view compact;
  std::string_view fill;  // An element that was never written. Empty for zeros.
  Chunking chunking;
};

Status ReadDataset(File& file, const Header& header, Dataset* dataset);

}  // namespace tensorproto::hdf5
