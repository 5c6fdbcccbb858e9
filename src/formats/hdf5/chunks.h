// The chunks of a dataset: where each lies in the file, and where in the dataset.
#pragma once

#include <vector>

#include "formats/hdf5/dataset.h"

namespace tensorproto::hdf5 {

struct Chunk {
  StoredChunk stored;
  Shape origin;  // The place of its first element, which lies inside the dataset.
};

// The dataset must be chunked, and have no refusal. Chunks that were never written are left out.
Status ListChunks(File& file, const Dataset& dataset, std::vector<Chunk>* chunks);

// Copies what a chunk has of a part of the dataset into that part. Each box has its place in the
// dataset and no whole axis, and each array has the elements of its box.
void PlaceChunk(Handle chunk, const Slice& chunk_box, Handle part, const Slice& part_box,
                uint64_t element_size);

}  // namespace tensorproto::hdf5
